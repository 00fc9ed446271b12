package dev.holdfire.agent.integration.concurrent;

import dev.holdfire.agent.engine.frame.Frame;
import dev.holdfire.agent.engine.frame.Frames;
import dev.holdfire.agent.heap.WeakIdentityMap;
import org.jspecify.annotations.Nullable;

/**
 * The frames in which each continuation last suspended. They are kept here, and not beside the
 * library, because Kotlin's standard library and its coroutines may have different class loaders.
 */
public final class SuspendedCoroutines {
  private static final WeakIdentityMap<Object, Frame> FRAMES = new WeakIdentityMap<>();

  private static volatile boolean areFollowed;

  private SuspendedCoroutines() {}

  /** False without the hooks, where nothing would take a coroutine's frames off its thread. */
  public static boolean areFollowed() {
    return areFollowed;
  }

  /** The continuation is to go on in this thread's frames. Outside any, nothing is stored. */
  public static void suspends(Object continuation) {
    if (!areFollowed) {
      areFollowed = true;
    }
    Frame frame = Frames.capture();
    if (frame == null) {
      FRAMES.remove(continuation);
    } else if (FRAMES.get(continuation) != frame) {
      FRAMES.put(continuation, frame);
    }
  }

  public static @Nullable Frame framesOf(Object continuation) {
    return FRAMES.get(continuation);
  }
}
