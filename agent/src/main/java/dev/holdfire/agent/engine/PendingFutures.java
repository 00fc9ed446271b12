package dev.holdfire.agent.engine;

import dev.holdfire.agent.identity.Digest;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The calls that wait for a future or a subscription. Being listed keeps their watch alive. */
final class PendingFutures {
  private final Set<Call> all = ConcurrentHashMap.newKeySet();
  private final Map<Key, Call> latest = new ConcurrentHashMap<>();

  /** A write in the ledger matters to every caller, any other call only to its own count. */
  private record Key(Digest call, @Nullable Tallies countedBy) {
    static Key of(Call call) {
      return new Key(call.identity().digest(), call.isRecorded() ? null : call.tallies);
    }
  }

  void add(Call call) {
    all.add(call);
    RetryAttempt.around(call).forEach(attempt -> attempt.history().awaited.add(call));
    // In observe mode a twin runs too, and the entry is not its to settle.
    if (call.claimed || !call.isRecorded()) {
      latest.put(Key.of(call), call);
    }
  }

  void remove(Call call) {
    if (call.pending != null) {
      latest.remove(Key.of(call), call);
      RetryAttempt.around(call).forEach(attempt -> attempt.history().awaited.remove(call));
      all.remove(call);
      call.pending = null;
    }
  }

  /** The earlier identical call, if it is among them. */
  @Nullable Call running(Call repeat) {
    return latest.isEmpty() ? null : latest.get(Key.of(repeat));
  }

  /** Settles the earlier identical call, if its future is complete. */
  void catchUp(Call repeat) {
    Call earlier = running(repeat);
    if (earlier != null) {
      earlier.catchUp();
    }
  }

  void catchUpAll() {
    all.forEach(Call::catchUp);
  }
}
