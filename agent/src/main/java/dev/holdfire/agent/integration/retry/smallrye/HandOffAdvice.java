package dev.holdfire.agent.integration.retry.smallrye;

import dev.holdfire.agent.engine.frame.Frame;
import dev.holdfire.agent.engine.frame.Frames;
import dev.holdfire.agent.heap.WeakIdentityMap;
import net.bytebuddy.asm.Advice;
import org.jspecify.annotations.Nullable;

/** Carries frames where a strategy hands its invocation on. */
final class HandOffAdvice {
  private static final WeakIdentityMap<Object, Frame> QUEUED = new WeakIdentityMap<>();

  private HandOffAdvice() {}

  /** A container's executor, such as that of Quarkus, is none of the JDK's. */
  static Runnable bound(Runnable task, Object strategy) {
    Frame captured = Frames.capture();
    return captured == null ? task : () -> Frames.run(captured, task);
  }

  static final class Queued {
    private Queued() {}

    @Advice.OnMethodExit(inline = false)
    static void exit(@Advice.This Object task) {
      Frame captured = Frames.capture();
      if (captured != null) {
        QUEUED.put(task, captured);
      }
    }
  }

  /** A bulkhead runs a waiting task on the thread of whoever made room for it. */
  static final class Dequeued {
    private Dequeued() {}

    @Advice.OnMethodEnter(inline = false)
    static @Nullable Object enter(@Advice.This Object task) {
      return Frames.resume(QUEUED.remove(task));
    }

    @Advice.OnMethodExit(inline = false, onThrowable = Throwable.class)
    static void exit(@Advice.Enter @Nullable Object displaced) {
      Frames.restore((Frame) displaced);
    }
  }
}
