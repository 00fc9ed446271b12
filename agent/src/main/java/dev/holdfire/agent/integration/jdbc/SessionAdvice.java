package dev.holdfire.agent.integration.jdbc;

import dev.holdfire.agent.engine.guard.SqlWitness;
import net.bytebuddy.asm.Advice;

/** Reports a session that may hold a write's deferred work. */
final class SessionAdvice {
  private SessionAdvice() {}

  static final class Used {
    private Used() {}

    @Advice.OnMethodEnter(inline = false)
    static void enter(@Advice.This Object session) {
      SqlWitness witness = SqlWitness.here();
      if (witness != null) {
        witness.buffered(session);
      }
    }
  }

  static final class Emptied {
    private Emptied() {}

    @Advice.OnMethodExit(inline = false)
    static void exit(@Advice.This Object session) {
      SqlWitness witness = SqlWitness.here();
      if (witness != null) {
        witness.emptied(session);
      }
    }
  }
}
