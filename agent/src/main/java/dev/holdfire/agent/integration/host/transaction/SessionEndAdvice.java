package dev.holdfire.agent.integration.host.transaction;

import net.bytebuddy.asm.Advice;
import org.jspecify.annotations.Nullable;

/** Around the static methods by which Spring commits or rolls back a session or a channel. */
final class SessionEndAdvice {
  private SessionEndAdvice() {}

  static final class Commit {
    private Commit() {}

    @Advice.OnMethodExit(inline = false, onThrowable = Throwable.class)
    static void exit(@Advice.Argument(0) Object session, @Advice.Thrown @Nullable Throwable error) {
      ListenerSession.committed(session, error);
    }
  }

  /** The transaction is lost even if the rollback fails, since nobody commits it afterwards. */
  static final class Rollback {
    private Rollback() {}

    @Advice.OnMethodEnter(inline = false)
    static void enter(@Advice.Argument(0) Object session) {
      ListenerSession.rolledBack(session);
    }
  }
}
