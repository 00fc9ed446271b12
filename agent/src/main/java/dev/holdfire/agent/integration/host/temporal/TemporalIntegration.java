package dev.holdfire.agent.integration.host.temporal;

import static net.bytebuddy.matcher.ElementMatchers.named;

import dev.holdfire.agent.config.IntegrationName;
import dev.holdfire.agent.weave.hook.Hook;
import dev.holdfire.agent.weave.hook.Integration;
import java.util.List;

/** Activities of every form, local ones too, with the worker's interceptors. */
public final class TemporalIntegration implements Integration {
  @Override
  public IntegrationName name() {
    return IntegrationName.TEMPORAL;
  }

  @Override
  public String library() {
    return "Temporal";
  }

  @Override
  public List<Hook> hooks() {
    return List.of(
        new Hook.Around(
            "io.temporal.internal.activity.ActivityTaskExecutors$BaseActivityTaskExecutor",
            named("execute"),
            ActivityAdvice.class));
  }
}
