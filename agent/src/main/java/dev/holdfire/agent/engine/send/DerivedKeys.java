package dev.holdfire.agent.engine.send;

import dev.holdfire.agent.engine.call.Call;
import dev.holdfire.agent.engine.model.BoundedMap;
import dev.holdfire.agent.heap.WeakIdentityMap;
import dev.holdfire.agent.identity.Digest;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Makes the {@code Idempotency-Key} headers of one idempotent call. The requests to each method and
 * URL are numbered, and a retry inside the body gives each attempt the numbers of the one before.
 */
final class DerivedKeys {
  /** Targets beyond the limit share one count, which keeps their keys distinct. */
  private static final String OTHER_TARGETS = "";

  private static final WeakIdentityMap<Call, DerivedKeys> OF_CALL = new WeakIdentityMap<>();

  private final Map<String, Integer> counts = new HashMap<>();

  private DerivedKeys() {}

  /** Scope and tool count too, or the far side would drop another's write with the same key. */
  static String derive(Call call, HttpTarget request, List<SendHistory> retries) {
    int ordinal =
        OF_CALL
            .computeIfAbsent(call, DerivedKeys::new)
            .next(request.method() + " " + request.url(), retries);
    return Digest.of(
            call.scope(), call.tool().id(), call.key(), request.method(), request.url(), ordinal)
        .toString();
  }

  private synchronized int next(String exact, List<SendHistory> retries) {
    boolean hasRoom = counts.size() < BoundedMap.LIMIT || counts.containsKey(exact);
    return nextIn(retries, hasRoom ? exact : OTHER_TARGETS);
  }

  private int nextIn(List<SendHistory> retries, String target) {
    return retries.isEmpty()
        ? counts.merge(target, 1, Integer::sum)
        : retries
            .get(0)
            .nextOrdinal(target, () -> nextIn(retries.subList(1, retries.size()), target));
  }
}
