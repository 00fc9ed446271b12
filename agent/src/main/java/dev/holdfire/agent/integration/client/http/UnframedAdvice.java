package dev.holdfire.agent.integration.client.http;

import dev.holdfire.agent.engine.frame.Frame;
import dev.holdfire.agent.engine.frame.Frames;
import net.bytebuddy.asm.Advice;
import org.jspecify.annotations.Nullable;

/** Runs a method outside every frame, since what it starts is not the work of its caller. */
public final class UnframedAdvice {
  private UnframedAdvice() {}

  @Advice.OnMethodEnter(inline = false)
  static @Nullable Object enter() {
    return Frames.resume(null);
  }

  @Advice.OnMethodExit(inline = false, onThrowable = Throwable.class)
  static void exit(@Advice.Enter @Nullable Object displaced) {
    Frames.restore((Frame) displaced);
  }
}
