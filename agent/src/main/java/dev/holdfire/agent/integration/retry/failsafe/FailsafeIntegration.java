package dev.holdfire.agent.integration.retry.failsafe;

import static net.bytebuddy.matcher.ElementMatchers.isConstructor;
import static net.bytebuddy.matcher.ElementMatchers.named;
import static net.bytebuddy.matcher.ElementMatchers.namedOneOf;
import static net.bytebuddy.matcher.ElementMatchers.takesArgument;
import static net.bytebuddy.matcher.ElementMatchers.takesArguments;

import dev.holdfire.agent.config.IntegrationName;
import dev.holdfire.agent.weave.hook.Hook;
import dev.holdfire.agent.weave.hook.Integration;
import java.util.List;

/**
 * Failsafe makes an executor for each policy of an execution, and composes their functions. The
 * advice uses only packages that Failsafe's module exports.
 */
public final class FailsafeIntegration implements Integration {
  private static final String RETRY = "dev.failsafe.internal.RetryPolicyExecutor";
  private static final String TIMEOUT = "dev.failsafe.internal.TimeoutExecutor";
  private static final String EXECUTION = "dev.failsafe.ExecutionImpl";
  private static final String ASYNC = "dev.failsafe.AsyncExecutionImpl";

  @Override
  public IntegrationName name() {
    return IntegrationName.FAILSAFE;
  }

  @Override
  public String library() {
    return "Failsafe";
  }

  @Override
  public List<Hook> hooks() {
    var composes = namedOneOf("apply", "applyAsync");
    return List.of(
        new Hook.Around(RETRY, composes, PolicyAdvice.ComposeRetry.class),
        new Hook.Around(RETRY, named("onFailure"), PolicyAdvice.Decide.class),
        new Hook.Around(TIMEOUT, composes, PolicyAdvice.ComposeTimeout.class),
        new Hook.Around(
            EXECUTION, named("cancel").and(takesArguments(1)), PolicyAdvice.TimedOut.class),
        new Hook.Around(
            ASYNC,
            isConstructor().and(takesArgument(1, named("dev.failsafe.spi.Scheduler"))),
            HandOffAdvice.Created.class),
        new Hook.Around(ASYNC, named("executeAsync"), HandOffAdvice.RunPolicies.class));
  }
}
