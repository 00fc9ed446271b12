package dev.holdfire.agent.engine;

import dev.holdfire.agent.identity.Digest;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;

/**
 * Makes the {@code Idempotency-Key} headers of one idempotent call. The requests to each method and
 * URL are numbered, and a retry inside the body gives each attempt the numbers of the one before.
 */
final class DerivedKeys {
  /** Targets beyond the limit share one count, which keeps their keys distinct. */
  private static final String OTHER_TARGETS = "";

  private final Map<String, Integer> counts = new HashMap<>();
  private final Map<RetryLoop, Map<String, List<Integer>>> issued = new WeakHashMap<>();

  /** Scope and tool count too: the far side would drop another's write that had the same key. */
  String derive(Call call, String method, String url, List<RetryAttempt> retries) {
    int ordinal = next(method + " " + url, retries);
    return Digest.of(call.scope, call.tool.id(), call.key(), method, url, ordinal).toString();
  }

  private synchronized int next(String exact, List<RetryAttempt> retries) {
    boolean hasRoom = counts.size() < Newest.LIMIT || counts.containsKey(exact);
    return nextIn(retries, hasRoom ? exact : OTHER_TARGETS);
  }

  private int nextIn(List<RetryAttempt> retries, String target) {
    if (retries.isEmpty()) {
      return counts.merge(target, 1, Integer::sum);
    }
    RetryAttempt attempt = retries.get(0);
    List<Integer> ordinals =
        issued
            .computeIfAbsent(attempt.loop, loop -> new HashMap<>())
            .computeIfAbsent(target, unused -> new ArrayList<>());
    int position = attempt.history().sends.nextPosition(target);
    if (position == ordinals.size()) {
      ordinals.add(nextIn(retries.subList(1, retries.size()), target));
    }
    return ordinals.get(position);
  }
}
