package dev.holdfire.agent.integration.client;

import dev.holdfire.agent.engine.frame.Frame;
import dev.holdfire.agent.engine.model.SendNature;
import dev.holdfire.agent.engine.send.Send;
import dev.holdfire.agent.integration.Installed;
import net.bytebuddy.asm.Advice;
import org.jspecify.annotations.Nullable;

/** Runs a method as the layers of one harmless request: a model's call, or one for credentials. */
public final class HarmlessAdvice {
  private final Send send;
  private final @Nullable Frame displaced;

  private HarmlessAdvice(Send send) {
    this.send = send;
    this.displaced = send.enterLayers();
  }

  @Advice.OnMethodEnter(inline = false)
  public static @Nullable Object enter() {
    Send send = Installed.engine().clients().send("model", SendNature.HARMLESS);
    return send == null ? null : new HarmlessAdvice(send);
  }

  @Advice.OnMethodExit(inline = false, onThrowable = Throwable.class)
  public static void exit(
      @Advice.Enter @Nullable Object entered, @Advice.Thrown @Nullable Throwable error) {
    if (entered instanceof HarmlessAdvice harmless) {
      harmless.send.leaveLayers(harmless.displaced);
      harmless.send.layersEnded(error);
      harmless.send.close();
    }
  }
}
