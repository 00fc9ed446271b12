package dev.holdfire.agent.engine;

import dev.holdfire.agent.identity.Digest;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What is known of the writes that clients sent during one call. */
final class CallSends {
  private static final String OTHER_TARGETS = "";

  private final Map<String, Integer> ordinals = new HashMap<>();
  private final Map<Object, Send.Ending> inDoubt = new HashMap<>();
  private boolean overflowed;

  /** A retry inside the body numbers each attempt's requests from where its first began. */
  synchronized String derivedKey(
      String key, String method, String url, List<RetryAttempt> retries) {
    String exact = method + " " + url;
    String target =
        ordinals.size() < Newest.LIMIT || ordinals.containsKey(exact) ? exact : OTHER_TARGETS;
    int ordinal = ordinals.merge(target, 1, Integer::sum);
    for (RetryAttempt attempt : retries) {
      attempt.sends.onRetry(target, () -> rewind(target, ordinal - 1));
    }
    return Digest.of(key, method, url, ordinal).toString();
  }

  /** Only an answer to the same request lifts a doubt. */
  synchronized void ended(Object request, Send.Ending how) {
    if (how == Send.Ending.ANSWERED) {
      inDoubt.remove(request);
    } else if (how.isInDoubt() && inDoubt.size() < Newest.LIMIT) {
      inDoubt.merge(request, how, (earlier, now) -> earlier == Send.Ending.LOST ? earlier : now);
    } else {
      overflowed |= how.isInDoubt();
    }
  }

  synchronized boolean anyInDoubt() {
    return overflowed || !inDoubt.isEmpty();
  }

  /** Without any answer, as opposed to a server's error. */
  synchronized boolean anyLost() {
    return inDoubt.containsValue(Send.Ending.LOST);
  }

  private synchronized void rewind(String target, int ordinal) {
    ordinals.put(target, ordinal);
  }
}
