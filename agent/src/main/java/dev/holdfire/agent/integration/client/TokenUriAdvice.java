package dev.holdfire.agent.integration.client;

import dev.holdfire.agent.engine.send.TokenUrls;
import net.bytebuddy.asm.Advice;
import org.jspecify.annotations.Nullable;

/** Spring Security's blocking and reactive clients ask for the token's URL before they send. */
final class TokenUriAdvice {
  private TokenUriAdvice() {}

  @Advice.OnMethodExit(inline = false)
  static void exit(@Advice.Return @Nullable String url) {
    if (url != null) {
      TokenUrls.add(url);
    }
  }
}
