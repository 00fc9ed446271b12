package dev.holdfire.agent.engine.call;

import dev.holdfire.agent.engine.frame.FailureCounts;
import dev.holdfire.agent.engine.model.CallIdentity;
import dev.holdfire.agent.engine.signal.Pending;
import dev.holdfire.agent.identity.Digest;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The calls that wait for a future or a subscription. Being listed keeps their watch alive. */
public final class PendingCalls {
  private final Set<Call> all = ConcurrentHashMap.newKeySet();
  private final Map<Key, Call> latest = new ConcurrentHashMap<>();

  /** A write in the ledger matters to every thread, any other call only to its own count. */
  private record Key(Digest call, @Nullable FailureCounts countedIn) {
    static Key of(Call call) {
      CallIdentity identity = call.identity();
      return new Key(
          identity.hasKey() ? identity.digest() : identity.usersOwn(),
          call.isRecorded() ? null : call.counts());
    }
  }

  /** Settles every call whose future is complete. */
  public void catchUpAll() {
    all.forEach(Call::catchUp);
  }

  void add(Call call, Pending<?> awaited) {
    // Both need the arguments, which a waiting call does not keep.
    Key key = Key.of(call);
    if (call.tool().isWrite()) {
      call.inputs().heldArguments();
    }
    call.beginWaiting(awaited);
    all.add(call);
    call.tellOuter(frame -> frame.callWaits(call));
    // In observe mode a twin runs too, and the entry is not the twin's to settle.
    if (call.heldClaim != null || !call.isRecorded()) {
      latest.put(key, call);
    }
  }

  void remove(Call call) {
    if (call.isWaiting()) {
      latest.remove(Key.of(call), call);
      call.tellOuter(frame -> frame.callStoppedWaiting(call));
      all.remove(call);
      call.stopWaiting();
    }
  }

  /** The earlier identical call, if it is among them. */
  @Nullable Call identicalTo(Call repeat) {
    return latest.isEmpty() ? null : latest.get(Key.of(repeat));
  }

  /** Settles the earlier identical call, if its future is complete. */
  void catchUp(Call repeat) {
    Call earlier = identicalTo(repeat);
    if (earlier != null) {
      earlier.catchUp();
    }
  }
}
