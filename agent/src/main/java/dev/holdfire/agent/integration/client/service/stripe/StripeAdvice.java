package dev.holdfire.agent.integration.client.service.stripe;

import dev.holdfire.agent.engine.send.DrawnKeys;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The HTTP client beneath does the rest. */
final class StripeAdvice {
  private StripeAdvice() {}

  static UUID drawn(UUID key, @Nullable Object unused) {
    DrawnKeys.add(key.toString());
    return key;
  }
}
