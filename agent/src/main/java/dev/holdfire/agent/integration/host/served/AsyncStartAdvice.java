package dev.holdfire.agent.integration.host.served;

import dev.holdfire.agent.engine.frame.Frame;
import dev.holdfire.agent.engine.frame.Frames;
import net.bytebuddy.asm.Advice;
import org.jspecify.annotations.Nullable;

/** {@code AsyncContext.start} hands a task to a pool of the server's, which carries no frames. */
final class AsyncStartAdvice {
  private AsyncStartAdvice() {}

  @Advice.OnMethodEnter(inline = false)
  @Advice.AssignReturned.ToArguments(@Advice.AssignReturned.ToArguments.ToArgument(0))
  static @Nullable Runnable enter(@Advice.Argument(0) @Nullable Runnable task) {
    Frame frame = Frames.capture();
    return frame == null || task == null ? null : () -> Frames.run(frame, task);
  }
}
