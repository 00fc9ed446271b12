package dev.holdfire.agent.integration.host.jobrunr;

import static net.bytebuddy.matcher.ElementMatchers.named;

import dev.holdfire.agent.config.IntegrationName;
import dev.holdfire.agent.weave.hook.Hook;
import dev.holdfire.agent.weave.hook.Integration;
import java.util.List;

/** Jobs of every form. The job filters run outside the request. */
public final class JobRunrIntegration implements Integration {
  @Override
  public IntegrationName name() {
    return IntegrationName.JOBRUNR;
  }

  @Override
  public String library() {
    return "JobRunr";
  }

  @Override
  public List<Hook> hooks() {
    return List.of(
        new Hook.Around(
            "org.jobrunr.server.runner.AbstractBackgroundJobRunner",
            named("run"),
            JobAdvice.class));
  }
}
