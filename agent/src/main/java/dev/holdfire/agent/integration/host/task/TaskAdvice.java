package dev.holdfire.agent.integration.host.task;

import dev.holdfire.agent.engine.frame.Frame;
import dev.holdfire.agent.engine.frame.Frames;
import dev.holdfire.agent.engine.frame.HandedDown;
import dev.holdfire.agent.engine.guard.BackgroundWork;
import java.util.concurrent.Callable;
import net.bytebuddy.asm.Advice;
import net.bytebuddy.asm.Advice.AssignReturned.ToArguments.ToArgument;
import org.jspecify.annotations.Nullable;

/** Gives Spring's tasks their frames. */
final class TaskAdvice {
  private TaskAdvice() {}

  static final class Async {
    private Async() {}

    @Advice.OnMethodEnter(inline = false)
    @Advice.AssignReturned.ToArguments(@ToArgument(0))
    static Callable<?> enter(
        @Advice.Argument(0) Callable<?> method, @Advice.Argument(2) Class<?> returnType) {
      boolean isVoid = returnType == void.class || returnType.getName().equals("kotlin.Unit");
      Frame outside = isVoid ? BackgroundWork.starts() : null;
      return outside == null ? method : Frames.bound(outside, method);
    }
  }

  static final class Ticks {
    private Ticks() {}

    @Advice.OnMethodEnter(inline = false)
    static Runnable enter() {
      Frame displaced = Frames.resume(HandedDown.newTick(Frames.current()));
      return () -> Frames.restore(displaced);
    }

    @Advice.OnMethodExit(inline = false, onThrowable = Throwable.class)
    static void exit(@Advice.Enter @Nullable Runnable end) {
      if (end != null) {
        end.run();
      }
    }
  }
}
