package dev.holdfire.agent.integration.client.http.okhttp;

import dev.holdfire.agent.engine.frame.Frame;
import dev.holdfire.agent.engine.frame.Frames;
import dev.holdfire.agent.heap.WeakIdentityMap;
import net.bytebuddy.asm.Advice;
import org.jspecify.annotations.Nullable;

/**
 * An enqueued call runs in the frames of its own caller. The dispatcher hands it to a thread when
 * another call ends, and it would otherwise get the frames of that one.
 */
final class QueueAdvice {
  private static final WeakIdentityMap<Object, Frame> CAPTURED = new WeakIdentityMap<>();

  private QueueAdvice() {}

  @Advice.OnMethodExit(inline = false)
  static void enqueued(@Advice.This Object call) {
    Frame frame = Frames.capture();
    if (frame != null) {
      CAPTURED.put(call, frame);
    }
  }

  static final class Run {
    private Run() {}

    @Advice.OnMethodEnter(inline = false)
    static @Nullable Object enter(@Advice.This Object call) {
      return Frames.resume(CAPTURED.remove(call));
    }

    @Advice.OnMethodExit(inline = false, onThrowable = Throwable.class)
    static void exit(@Advice.Enter @Nullable Object displaced) {
      Frames.restore((Frame) displaced);
    }
  }
}
