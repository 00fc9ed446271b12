package dev.holdfire.agent.integration.trace;

import net.bytebuddy.asm.Advice;

/** A library takes a message or a task, for a thread or a socket of its own. */
public final class MessageAdvice {
  private MessageAdvice() {}

  @Advice.OnMethodEnter(inline = false)
  static void enter() {
    Traces.letsGo();
  }
}
