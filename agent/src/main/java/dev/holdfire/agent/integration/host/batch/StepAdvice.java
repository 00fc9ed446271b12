package dev.holdfire.agent.integration.host.batch;

import net.bytebuddy.asm.Advice;
import org.jspecify.annotations.Nullable;

/** One execution of a step. */
final class StepAdvice {
  private StepAdvice() {}

  @Advice.OnMethodEnter(inline = false)
  static Runnable enter(@Advice.Argument(0) Object execution) {
    return StepProgress.begin(execution);
  }

  @Advice.OnMethodExit(inline = false, onThrowable = Throwable.class)
  static void exit(@Advice.Enter @Nullable Runnable end) {
    if (end != null) {
      end.run();
    }
  }
}
