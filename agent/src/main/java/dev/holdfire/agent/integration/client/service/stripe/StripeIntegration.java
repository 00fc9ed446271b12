package dev.holdfire.agent.integration.client.service.stripe;

import static dev.holdfire.agent.weave.hook.Hook.When.AFTER;
import static net.bytebuddy.matcher.ElementMatchers.named;

import dev.holdfire.agent.config.IntegrationName;
import dev.holdfire.agent.weave.hook.Hook;
import dev.holdfire.agent.weave.hook.Integration;
import java.util.List;

/** It gives each write a random {@code Idempotency-Key}, unless the application has set one. */
public final class StripeIntegration implements Integration {

  @Override
  public IntegrationName name() {
    return IntegrationName.STRIPE;
  }

  @Override
  public String library() {
    return "stripe-java";
  }

  @Override
  public List<Hook> hooks() {
    return List.of(
        new Hook.AtCall(
            "com.stripe.net.StripeRequest",
            named("buildHeaders"),
            AFTER,
            "randomUUID",
            StripeAdvice.class,
            "drawn"));
  }
}
