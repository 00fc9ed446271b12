package dev.holdfire.agent.integration.framework;

import dev.holdfire.agent.engine.send.OutsideLayers;
import net.bytebuddy.asm.Advice;
import org.jspecify.annotations.Nullable;

/** A tool that a model runs inside its call is no part of the inference. */
final class ModelsToolAdvice {
  private ModelsToolAdvice() {}

  @Advice.OnMethodEnter(inline = false)
  static @Nullable Object enter() {
    return OutsideLayers.begin();
  }

  @Advice.OnMethodExit(inline = false, onThrowable = Throwable.class)
  static void exit(@Advice.Enter @Nullable Object entered) {
    if (entered instanceof OutsideLayers outside) {
      outside.leave();
    }
  }
}
