package dev.holdfire.agent.integration.host.transaction;

import dev.holdfire.agent.integration.Installed;
import net.bytebuddy.asm.Advice;

/** Reports that such a transaction is in use. */
final class UnfollowedAdvice {
  private UnfollowedAdvice() {}

  static final class JtaBegins {
    private JtaBegins() {}

    @Advice.OnMethodExit(inline = false)
    static void exit() {
      Installed.engine().transactions().inJta(true);
    }
  }

  static final class JtaEnds {
    private JtaEnds() {}

    @Advice.OnMethodEnter(inline = false)
    static void enter() {
      Installed.engine().transactions().inJta(false);
    }
  }

  static final class Reactive {
    private Reactive() {}

    @Advice.OnMethodEnter(inline = false)
    static void enter() {
      Installed.engine().transactions().reactiveBegan();
    }
  }
}
