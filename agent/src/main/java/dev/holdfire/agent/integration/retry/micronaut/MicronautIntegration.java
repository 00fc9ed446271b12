package dev.holdfire.agent.integration.retry.micronaut;

import static dev.holdfire.agent.weave.hook.Hook.When.AFTER;
import static dev.holdfire.agent.weave.hook.Hook.When.BEFORE;
import static net.bytebuddy.matcher.ElementMatchers.isMethod;
import static net.bytebuddy.matcher.ElementMatchers.named;
import static net.bytebuddy.matcher.ElementMatchers.namedOneOf;

import dev.holdfire.agent.config.IntegrationName;
import dev.holdfire.agent.weave.hook.Hook;
import dev.holdfire.agent.weave.hook.Integration;
import java.util.List;
import java.util.Set;

/** The retry state of every version, and the runner that holds the loops since version 5. */
public final class MicronautIntegration implements Integration {
  static final String LIBRARY = "Micronaut Retry";
  static final String PACKAGE = "io.micronaut.retry.intercept.";
  static final String RUNNER = PACKAGE + "DefaultRetryRunner";
  private static final String BREAKER = PACKAGE + "CircuitBreakerRetry";

  @Override
  public IntegrationName name() {
    return IntegrationName.MICRONAUT;
  }

  @Override
  public String library() {
    return LIBRARY;
  }

  @Override
  public Set<String> optionalTypes() {
    return Set.of(RUNNER);
  }

  @Override
  public List<Hook> hooks() {
    return List.of(
        new Hook.Around(PACKAGE + "SimpleRetry", named("canRetry"), DecisionAdvice.CanRetry.class),
        new Hook.Around(BREAKER, named("canRetry"), DecisionAdvice.BreakerAsked.class),
        new Hook.Around(BREAKER, named("close"), DecisionAdvice.BreakerTold.class),
        new Hook.Around(
            RUNNER, namedOneOf("executeSync", "executeCompletionStage"), CallAdvice.Call.class),
        inBlockingLoop(BEFORE, "get", "attemptBegins"),
        inBlockingLoop(AFTER, "get", "libraryRuns"),
        inBlockingLoop(BEFORE, "isCaptured", "libraryRuns"),
        new Hook.Around(RUNNER, named("executeCompletionStage"), CallAdvice.FirstStage5.class),
        new Hook.Around(RUNNER, named("retryCompletionStage"), CallAdvice.Callback5.class),
        completing(RUNNER, "complete"),
        completing(RUNNER, "completeExceptionally"),
        new Hook.AtCall(
            RUNNER, named("executePublisher"), AFTER, "defer", PublisherAdvice.class, "attempts"),
        resuming(RUNNER));
  }

  static Hook completing(String type, String called) {
    return new Hook.AtCall(type, isMethod(), BEFORE, called, CallAdvice.class, "completing");
  }

  static Hook resuming(String type) {
    return new Hook.AtCall(
        type, isMethod(), BEFORE, "onErrorResume", PublisherAdvice.class, "resuming");
  }

  private static Hook inBlockingLoop(Hook.When when, String called, String advice) {
    return new Hook.AtCall(RUNNER, named("executeSync"), when, called, CallAdvice.class, advice);
  }
}
