package dev.holdfire.agent.integration.retry.smallrye;

import static dev.holdfire.agent.weave.hook.Hook.When.AFTER;
import static dev.holdfire.agent.weave.hook.Hook.When.BEFORE;
import static dev.holdfire.agent.weave.hook.Hook.When.INSTEAD;
import static net.bytebuddy.matcher.ElementMatchers.isConstructor;
import static net.bytebuddy.matcher.ElementMatchers.isMethod;
import static net.bytebuddy.matcher.ElementMatchers.named;
import static net.bytebuddy.matcher.ElementMatchers.takesArgument;

import dev.holdfire.agent.config.IntegrationName;
import dev.holdfire.agent.weave.hook.Hook;
import dev.holdfire.agent.weave.hook.Integration;
import java.util.List;

/** The chain of strategies that {@code Guard} and the MicroProfile annotations both build. */
public final class SmallRyeIntegration implements Integration {
  private static final String CORE = "io.smallrye.faulttolerance.core.";
  private static final String RETRY = CORE + "retry.Retry";
  private static final String QUEUED = CORE + "bulkhead.Bulkhead$BulkheadTask";

  @Override
  public IntegrationName name() {
    return IntegrationName.SMALLRYE_FAULT_TOLERANCE;
  }

  @Override
  public String library() {
    return "SmallRye Fault Tolerance";
  }

  @Override
  public List<Hook> hooks() {
    return List.of(
        new Hook.AtCall(RETRY, isMethod(), INSTEAD, "apply", RetryAdvice.class, "applyInner"),
        new Hook.Around(
            RETRY,
            named("apply").and(takesArgument(0, named(CORE + "FaultToleranceContext"))),
            RetryAdvice.Loop.class),
        new Hook.AtCall(
            RETRY, isMethod(), AFTER, "isConsideredExpected", RetryAdvice.class, "isFinal"),
        new Hook.Around(RETRY, named("retryLoop"), RetryAdvice.Time.class),
        handOff("async.ThreadOffload", "apply"),
        handOff("async.FutureExecution", "doApply"),
        handOff("timeout.FutureTimeout", "apply"),
        new Hook.Around(QUEUED, isConstructor(), HandOffAdvice.Queued.class),
        new Hook.Around(QUEUED, named("run"), HandOffAdvice.Dequeued.class));
  }

  private static Hook handOff(String strategy, String method) {
    return new Hook.AtCall(
        CORE + strategy, named(method), BEFORE, "execute", HandOffAdvice.class, "bound");
  }
}
