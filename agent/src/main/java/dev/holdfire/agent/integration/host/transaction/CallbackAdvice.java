package dev.holdfire.agent.integration.host.transaction;

import dev.holdfire.agent.engine.evidence.Steps;
import dev.holdfire.agent.engine.guard.Witness;
import dev.holdfire.agent.integration.Installed;
import net.bytebuddy.asm.Advice;

/** Reports work that a write leaves for the commit, as a transactional event's listener is. */
final class CallbackAdvice {
  private CallbackAdvice() {}

  @Advice.OnMethodEnter(inline = false)
  static void enter(@Advice.Argument(0) Object callback) {
    Steps steps = Witness.steps();
    if (steps != null && !onlyReleasesResource(callback.getClass().getName())) {
      steps.rows().callbackRegistered();
      Installed.engine().transactions().leftForCommit();
    }
  }

  private static boolean onlyReleasesResource(String type) {
    return type.startsWith("org.springframework.jdbc.")
        || type.startsWith("org.springframework.orm.");
  }
}
