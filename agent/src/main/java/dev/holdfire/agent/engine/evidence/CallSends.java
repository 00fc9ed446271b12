package dev.holdfire.agent.engine.evidence;

import dev.holdfire.agent.engine.model.BoundedMap;
import dev.holdfire.agent.engine.model.SendOutcome;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What is known of the writes that clients sent during one call. */
public final class CallSends {
  private static final int MAX_DESCRIBED = 3;

  private final Set<SentWrite> unanswered = new HashSet<>();
  private final Map<SentWrite, SendOutcome> inDoubt = new HashMap<>();
  private boolean overflowed;
  private @Nullable Object companion;

  /** A client's request that may change something. */
  public interface SentWrite {
    /** What is equal for requests that the far side takes for one. Null if it knows no repeats. */
    @Nullable Object identityAtFarSide();

    /** Where it went, in words that are safe to store. Null if that is not known. */
    default @Nullable String destination() {
      return null;
    }
  }

  CallSends() {}

  public synchronized void began(SentWrite send) {
    if (unanswered.size() < BoundedMap.LIMIT) {
      unanswered.add(send);
    }
  }

  /** An answer lifts the doubt from every request that the far side takes for the same. */
  public synchronized void ended(SentWrite send, SendOutcome how) {
    forget(send);
    if (how.isInDoubt()) {
      doubt(send, how);
    } else if (how == SendOutcome.ANSWERED) {
      Object answered = send.identityAtFarSide();
      if (answered != null) {
        inDoubt.keySet().removeIf(other -> answered.equals(other.identityAtFarSide()));
      }
    }
  }

  public synchronized void forget(SentWrite send) {
    unanswered.remove(send);
    inDoubt.remove(send);
  }

  /** Counts the requests that are under way as lost, until they end in another way. */
  public synchronized void giveUpOnUnanswered() {
    unanswered.forEach(send -> doubt(send, SendOutcome.LOST));
    unanswered.clear();
  }

  /** What the clients' side keeps about these writes, which must not outlive the call. */
  public synchronized <T> T companion(Class<T> type, Supplier<T> create) {
    if (companion == null) {
      companion = create.get();
    }
    return type.cast(companion);
  }

  synchronized boolean anyInDoubt() {
    return overflowed || !inDoubt.isEmpty();
  }

  /** Whether one had no answer at all, as opposed to a server's error. */
  synchronized boolean anyLost() {
    return inDoubt.containsValue(SendOutcome.LOST);
  }

  /** The requests whose answers were lost, or else those that still wait for one. */
  synchronized @Nullable String describeLost() {
    String lost =
        (inDoubt.isEmpty() ? unanswered : inDoubt.keySet())
            .stream()
                .map(SentWrite::destination)
                .filter(Objects::nonNull)
                .distinct()
                .sorted()
                .limit(MAX_DESCRIBED)
                .collect(Collectors.joining(", "));
    return lost.isEmpty() ? null : lost;
  }

  private void doubt(SentWrite send, SendOutcome how) {
    if (inDoubt.size() < BoundedMap.LIMIT) {
      inDoubt.put(send, how);
    } else {
      overflowed = true;
    }
  }
}
