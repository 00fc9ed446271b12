package dev.holdfire.agent.integration.reactive.kotlin;

import static net.bytebuddy.matcher.ElementMatchers.named;

import dev.holdfire.agent.config.IntegrationName;
import dev.holdfire.agent.weave.hook.Hook;
import dev.holdfire.agent.weave.hook.Integration;
import java.util.List;

/** {@code Flow.retryWhen}, on which {@code retry} is built. */
public final class FlowRetryIntegration implements Integration {
  @Override
  public IntegrationName name() {
    return IntegrationName.KOTLIN_COROUTINES;
  }

  @Override
  public String library() {
    return "Kotlin Flow";
  }

  @Override
  public List<Hook> hooks() {
    return List.of(
        new Hook.Around(
            "kotlinx.coroutines.flow.FlowKt__ErrorsKt", named("retryWhen"), FlowRetryAdvice.class));
  }
}
