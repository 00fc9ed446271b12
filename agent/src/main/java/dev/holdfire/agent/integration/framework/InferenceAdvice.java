package dev.holdfire.agent.integration.framework;

import dev.holdfire.agent.engine.frame.Frame;
import dev.holdfire.agent.engine.model.SendNature;
import dev.holdfire.agent.engine.model.SendOutcome;
import dev.holdfire.agent.engine.send.Send;
import dev.holdfire.agent.integration.Installed;
import net.bytebuddy.asm.Advice;
import org.jspecify.annotations.Nullable;

/** Runs a model's client as the layers of one harmless request. */
final class InferenceAdvice {
  private final Send send;
  private final @Nullable Frame displaced;

  private InferenceAdvice(Send send) {
    this.send = send;
    this.displaced = send.enterLayers();
  }

  @Advice.OnMethodEnter(inline = false)
  static @Nullable Object enter() {
    Send send = Installed.engine().clients().send("model", SendNature.HARMLESS);
    return send == null ? null : new InferenceAdvice(send);
  }

  @Advice.OnMethodExit(inline = false, onThrowable = Throwable.class)
  static void exit(
      @Advice.Enter @Nullable Object entered, @Advice.Thrown @Nullable Throwable error) {
    if (entered instanceof InferenceAdvice inference) {
      inference.send.leaveLayers(inference.displaced);
      inference.send.ended(
          error == null ? SendOutcome.ANSWERED : SendOutcome.ofError(error), error);
      inference.send.close();
    }
  }
}
