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

  /** For a hook that finds the request in another way. Returns what {@link #end} takes. */
  public static @Nullable Object begin(@Nullable HttpSend send) {
    return send == null ? null : new Displaced(Frames.resume(send.surroundings()));
  }

  public static void end(@Nullable Object begun) {
    if (begun instanceof Displaced displaced) {
      Frames.restore(displaced.frame);
    }
  }

  @Advice.OnMethodEnter(inline = false)
  static @Nullable Object enter(@Advice.This Object owner) {
    return begin(Sends.of(owner));
  }

  @Advice.OnMethodExit(inline = false, onThrowable = Throwable.class)
  static void exit(@Advice.Enter @Nullable Object entered) {
    end(entered);
  }

  private record Displaced(@Nullable Frame frame) {}
}
