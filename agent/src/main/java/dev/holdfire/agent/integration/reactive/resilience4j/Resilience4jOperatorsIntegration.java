package dev.holdfire.agent.integration.reactive.resilience4j;

import static dev.holdfire.agent.weave.hook.Hook.When.BEFORE;
import static dev.holdfire.agent.weave.hook.Hook.When.INSTEAD;
import static net.bytebuddy.matcher.ElementMatchers.isMethod;
import static net.bytebuddy.matcher.ElementMatchers.named;

import dev.holdfire.agent.config.IntegrationName;
import dev.holdfire.agent.weave.hook.Hook;
import dev.holdfire.agent.weave.hook.Integration;
import java.util.List;

/**
 * Lets the operators decide through their context, which keeps Resilience4j's events and metrics.
 */
public final class Resilience4jOperatorsIntegration implements Integration {
  private static final String REACTOR = "io.github.resilience4j.reactor.retry.RetryOperator";
  private static final String RXJAVA =
      "io.github.resilience4j.rxjava3.retry.transformer.RetryTransformer";

  @Override
  public IntegrationName name() {
    return IntegrationName.RESILIENCE4J;
  }

  @Override
  public String library() {
    return "Resilience4j Retry";
  }

  @Override
  public List<Hook> hooks() {
    return List.of(
        new Hook.AtCall(
            REACTOR, named("apply"), BEFORE, "retryWhen", ReactorCompanion.class, "mark"),
        new Hook.AtCall(RXJAVA, named("apply"), BEFORE, "retryWhen", RxCompanion.class, "mark"),
        asking(REACTOR, "onError"),
        asking(REACTOR, "onResult"),
        asking(RXJAVA, "onError"),
        asking(RXJAVA, "onResult"));
  }

  private static Hook asking(String operator, String called) {
    return new Hook.AtCall(
        operator + "$Context", isMethod(), INSTEAD, called, DecisionAdvice.class, called);
  }
}
