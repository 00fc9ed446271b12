package dev.holdfire.agent.integration.host.served;

import dev.holdfire.agent.integration.Installed;
import net.bytebuddy.asm.Advice;
import org.jspecify.annotations.Nullable;

/**
 * Spring takes an error that a broken connection has caused for its own caller having gone, and
 * answers with nothing. The cause of a refusal is often such an error, of the earlier attempt.
 */
final class DisconnectAdvice {
  private DisconnectAdvice() {}

  @Advice.OnMethodEnter(inline = false, skipOn = Advice.OnNonDefaultValue.class)
  static boolean enter(@Advice.Argument(0) @Nullable Throwable error) {
    return Installed.engine().serving().problemOf(error) != null;
  }
}
