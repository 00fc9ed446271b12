package dev.holdfire.agent.integration.framework.langchain4j.turn;

import net.bytebuddy.asm.Advice;

/** On the handle of any model's stream. */
public final class CancelAdvice {
  private CancelAdvice() {}

  @Advice.OnMethodExit(inline = false)
  static void exit(@Advice.This Object handle) {
    ServiceTurn turn = ServiceTurn.streaming(handle);
    if (turn != null) {
      turn.failed();
    }
  }
}
