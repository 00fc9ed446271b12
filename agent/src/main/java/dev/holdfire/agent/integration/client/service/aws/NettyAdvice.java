package dev.holdfire.agent.integration.client.service.aws;

import dev.holdfire.agent.engine.frame.Frames;
import dev.holdfire.agent.engine.model.SendOutcome;
import dev.holdfire.agent.engine.send.Send;
import dev.holdfire.agent.heap.WeakIdentityMap;
import net.bytebuddy.asm.Advice;

/**
 * The SDK's Netty client retries nothing. But only it can tell a full pool, or a connection that
 * closed as it was taken from there, from a lost answer: the errors' types are the same.
 */
final class NettyAdvice {
  /** By request executor. */
  private static final WeakIdentityMap<Object, Send> UNSENT = new WeakIdentityMap<>();

  private NettyAdvice() {}

  static final class Execute {
    private Execute() {}

    @Advice.OnMethodEnter(inline = false)
    static void enter(@Advice.This Object executor) {
      if (Frames.capture() instanceof Send send) {
        UNSENT.put(executor, send);
      }
    }
  }

  static final class Write {
    private Write() {}

    @Advice.OnMethodEnter(inline = false)
    static void enter(@Advice.This Object executor) {
      UNSENT.remove(executor);
    }
  }

  static final class Fail {
    private Fail() {}

    @Advice.OnMethodEnter(inline = false)
    static void enter(@Advice.This Object executor, @Advice.Argument(2) Throwable cause) {
      Send send = UNSENT.remove(executor);
      if (send != null) {
        send.ended(SendOutcome.NEVER_SENT, cause);
      }
    }
  }
}
