package dev.holdfire.agent.engine;

import dev.holdfire.agent.engine.Send.Ending;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** What is known of the writes that clients sent during one call. */
final class CallSends {
  final DerivedKeys keys = new DerivedKeys();

  private final Set<Send> unanswered = new HashSet<>();
  private final Map<Send, Ending> inDoubt = new HashMap<>();
  private boolean overflowed;

  synchronized void began(Send send) {
    if (unanswered.size() < Newest.LIMIT) {
      unanswered.add(send);
    }
  }

  /** An answer lifts the doubt from every request that the far side takes for the same. */
  synchronized void ended(Send send, Ending how) {
    forget(send);
    if (how.isInDoubt()) {
      doubt(send, how);
    } else if (how == Ending.ANSWERED) {
      Object answered = send.identityAtFarSide();
      if (answered != null) {
        inDoubt.keySet().removeIf(other -> answered.equals(other.identityAtFarSide()));
      }
    }
  }

  synchronized void forget(Send send) {
    unanswered.remove(send);
    inDoubt.remove(send);
  }

  /** They count as lost until they end in another way. */
  synchronized void giveUpOnUnanswered() {
    unanswered.forEach(send -> doubt(send, Ending.LOST));
    unanswered.clear();
  }

  synchronized boolean anyInDoubt() {
    return overflowed || !inDoubt.isEmpty();
  }

  /** Without any answer, as opposed to a server's error. */
  synchronized boolean anyLost() {
    return inDoubt.containsValue(Ending.LOST);
  }

  private void doubt(Send send, Ending how) {
    if (inDoubt.size() < Newest.LIMIT) {
      inDoubt.put(send, how);
    } else {
      overflowed = true;
    }
  }
}
