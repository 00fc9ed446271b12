package dev.holdfire.agent.integration.client.http;

import dev.holdfire.agent.engine.frame.Frame;
import dev.holdfire.agent.engine.frame.Frames;
import dev.holdfire.agent.engine.send.HttpSend;
import net.bytebuddy.asm.Advice;
import org.jspecify.annotations.Nullable;

/**
 * Runs the callbacks of a tagged request where it was created, so that a request which they make on
 * the client's own thread belongs to the same call.
 */
public final class CallbackAdvice {
  private CallbackAdvice() {}

  @Advice.OnMethodEnter(inline = false)
  static @Nullable Object enter(@Advice.This Object owner) {
    HttpSend send = Sends.of(owner);
    return send == null ? null : new Displaced(Frames.resume(send.surroundings()));
  }

  @Advice.OnMethodExit(inline = false, onThrowable = Throwable.class)
  static void exit(@Advice.Enter @Nullable Object entered) {
    if (entered instanceof Displaced displaced) {
      Frames.restore(displaced.frame);
    }
  }

  private record Displaced(@Nullable Frame frame) {}
}
