package dev.holdfire.agent.integration.retry.resilience4j;

import static dev.holdfire.agent.weave.hook.Hook.When.AFTER;
import static net.bytebuddy.matcher.ElementMatchers.nameContains;
import static net.bytebuddy.matcher.ElementMatchers.nameStartsWith;
import static net.bytebuddy.matcher.ElementMatchers.named;
import static net.bytebuddy.matcher.ElementMatchers.namedOneOf;
import static net.bytebuddy.matcher.ElementMatchers.not;

import dev.holdfire.agent.config.IntegrationName;
import dev.holdfire.agent.weave.hook.Hook;
import dev.holdfire.agent.weave.hook.Integration;
import java.util.List;
import net.bytebuddy.description.method.MethodDescription;
import net.bytebuddy.matcher.ElementMatcher;

/**
 * The blocking forms. Their loops are the lambdas of the {@code decorate} methods. A stop overrides
 * the answer of the retry predicate, so that events and metrics are those of a non-retryable error.
 */
public final class Resilience4jIntegration implements Integration {
  static final String LIBRARY = "Resilience4j Retry";
  private static final String RETRY = "io.github.resilience4j.retry.Retry";
  private static final String CONTEXT =
      "io.github.resilience4j.retry.internal.RetryImpl$ContextImpl";

  @Override
  public IntegrationName name() {
    return IntegrationName.RESILIENCE4J;
  }

  @Override
  public String library() {
    return LIBRARY;
  }

  @Override
  public List<Hook> hooks() {
    ElementMatcher<MethodDescription> loops =
        nameStartsWith("lambda$decorate").and(not(nameContains("CompletionStage")));
    ElementMatcher<MethodDescription> onError = namedOneOf("onError", "onRuntimeError");
    ElementMatcher<MethodDescription> deciding =
        namedOneOf("onError", "onRuntimeError", "onResult");
    return List.of(
        new Hook.Around(RETRY, loops, BlockingAdvice.Loop.class),
        new Hook.AtCall(RETRY, loops, AFTER, "context", BlockingAdvice.class, "opened"),
        new Hook.AtCall(RETRY, loops, AFTER, "onResult", BlockingAdvice.class, "afterResult"),
        new Hook.Around(CONTEXT, onError, ContextAdvice.OnError.class),
        new Hook.Around(CONTEXT, onError, BlockingAdvice.AfterError.class),
        new Hook.Around(CONTEXT, named("onResult"), ContextAdvice.OnResult.class),
        new Hook.AtCall(CONTEXT, deciding, AFTER, "test", ContextAdvice.class, "isRetryable"));
  }
}
