package dev.holdfire.agent.integration.client.http;

import dev.holdfire.agent.engine.send.HttpSend;
import net.bytebuddy.asm.Advice;

/** Reports that a tagged request is cancelled, before its caller can go on to return. */
public final class CancelAdvice {
  private CancelAdvice() {}

  @Advice.OnMethodEnter(inline = false)
  static void enter(@Advice.This Object owner) {
    HttpSend send = Sends.of(owner);
    if (send != null) {
      send.cancelled();
    }
  }
}
