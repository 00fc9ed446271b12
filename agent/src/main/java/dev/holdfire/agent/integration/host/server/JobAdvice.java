package dev.holdfire.agent.integration.host.server;

import dev.holdfire.agent.engine.frame.ThreadState;
import net.bytebuddy.asm.Advice;
import org.jspecify.annotations.Nullable;

/** Around one request, task or message. */
public final class JobAdvice {
  private JobAdvice() {}

  @Advice.OnMethodEnter(inline = false)
  static Object enter() {
    ThreadState here = ThreadState.current();
    here.beginJob();
    return here;
  }

  @Advice.OnMethodExit(inline = false, onThrowable = Throwable.class)
  static void exit(@Advice.Enter @Nullable Object begun) {
    if (begun instanceof ThreadState here) {
      here.endJob();
    }
  }
}
