package dev.holdfire.agent.integration.retry;

import dev.holdfire.agent.config.Settings;
import dev.holdfire.agent.integration.retry.failsafe.Failsafe2Integration;
import dev.holdfire.agent.integration.retry.failsafe.FailsafeIntegration;
import dev.holdfire.agent.integration.retry.micronaut.Micronaut4Integration;
import dev.holdfire.agent.integration.retry.micronaut.MicronautIntegration;
import dev.holdfire.agent.integration.retry.resilience4j.Resilience4jAsyncIntegration;
import dev.holdfire.agent.integration.retry.resilience4j.Resilience4jIntegration;
import dev.holdfire.agent.integration.retry.smallrye.SmallRyeIntegration;
import dev.holdfire.agent.integration.retry.spring.SpringRetryIntegration;
import dev.holdfire.agent.integration.retry.springcore.SpringCoreIntegration;
import dev.holdfire.agent.weave.hook.Integration;
import java.util.List;

/** Retry libraries around a tool. */
public final class RetryIntegrations {
  private RetryIntegrations() {}

  public static List<Integration> all(Settings settings) {
    return List.of(
        new SpringRetryIntegration(),
        new Resilience4jIntegration(),
        new Resilience4jAsyncIntegration(),
        new SpringCoreIntegration(),
        new FailsafeIntegration(),
        new Failsafe2Integration(),
        new SmallRyeIntegration(),
        new MicronautIntegration(),
        new Micronaut4Integration());
  }
}
