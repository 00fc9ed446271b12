package dev.holdfire.agent.integration.host.transaction;

import jakarta.jms.JMSException;
import jakarta.jms.Session;
import net.bytebuddy.asm.Advice;
import org.jspecify.annotations.Nullable;
import org.springframework.jms.connection.ConnectionFactoryUtils;
import org.springframework.jms.support.JmsAccessor;

/** Around one message and its commit or rollback. */
final class JmsSessionAdvice {
  private JmsSessionAdvice() {}

  @Advice.OnMethodEnter(inline = false)
  static @Nullable Object enter(@Advice.Argument(0) Session session) {
    try {
      return session.getTransacted() ? ListenerSession.begin(session) : null;
    } catch (JMSException closed) {
      return null;
    }
  }

  @Advice.OnMethodExit(inline = false, onThrowable = Throwable.class)
  static void exit(@Advice.Enter @Nullable Object begun, @Advice.Thrown @Nullable Throwable error) {
    ListenerSession.end(begun, error);
  }

  static final class Send {
    private Send() {}

    @Advice.OnMethodEnter(inline = false)
    static Runnable enter(@Advice.This JmsAccessor template, @Advice.Argument(0) Session session) {
      boolean isBound =
          ConnectionFactoryUtils.isSessionTransactional(session, template.getConnectionFactory());
      return ListenerSession.templateSends(session, isBound && isTransacted(session));
    }

    private static boolean isTransacted(Session session) {
      try {
        return session.getTransacted();
      } catch (JMSException closed) {
        return true;
      }
    }

    @Advice.OnMethodExit(inline = false, onThrowable = Throwable.class)
    static void exit(@Advice.Enter @Nullable Runnable end) {
      if (end != null) {
        end.run();
      }
    }
  }

  /** Some providers ask the broker about a destination. */
  static final class LookUp {
    private LookUp() {}

    @Advice.OnMethodEnter(inline = false)
    static Runnable enter(@Advice.Argument(0) Object session) {
      return ListenerSession.templateUses(session);
    }

    @Advice.OnMethodExit(inline = false, onThrowable = Throwable.class)
    static void exit(@Advice.Enter @Nullable Runnable end) {
      if (end != null) {
        end.run();
      }
    }
  }
}
