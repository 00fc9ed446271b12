package dev.holdfire.agent.engine.send;

import dev.holdfire.agent.engine.call.Call;
import dev.holdfire.agent.engine.frame.Frames;
import dev.holdfire.agent.engine.model.BoundedMap;
import dev.holdfire.agent.heap.WeakIdentityMap;
import java.util.Collections;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The idempotency keys that SDKs have drawn at random during each call. Unlike a key that the
 * application chose, such a key differs whenever the request is built again.
 */
public final class DrawnKeys {
  private static final WeakIdentityMap<Call, Map<String, Boolean>> OF_CALL =
      new WeakIdentityMap<>();

  private DrawnKeys() {}

  /** An SDK has made up this key for a request that it is building on this thread. */
  public static void add(String key) {
    Call call = SendFrames.enclosingWrite(Frames.current());
    if (call != null) {
      OF_CALL
          .computeIfAbsent(call, () -> Collections.synchronizedMap(new BoundedMap<>()))
          .put(key, true);
    }
  }

  static boolean contains(Call call, @Nullable String key) {
    Map<String, Boolean> drawn = key == null ? null : OF_CALL.get(call);
    return drawn != null && drawn.containsKey(key);
  }
}
