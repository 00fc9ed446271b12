package dev.holdfire.agent.integration.retry.resilience4j;

import static dev.holdfire.agent.weave.hook.Hook.When.AFTER;
import static dev.holdfire.agent.weave.hook.Hook.When.BEFORE;
import static net.bytebuddy.matcher.ElementMatchers.isConstructor;
import static net.bytebuddy.matcher.ElementMatchers.isMethod;
import static net.bytebuddy.matcher.ElementMatchers.named;
import static net.bytebuddy.matcher.ElementMatchers.namedOneOf;

import dev.holdfire.agent.config.IntegrationName;
import dev.holdfire.agent.weave.hook.Hook;
import dev.holdfire.agent.weave.hook.Integration;
import java.util.List;

/** The {@code CompletionStage} form, whose attempts run on a scheduler and end on any thread. */
public final class Resilience4jAsyncIntegration implements Integration {
  private static final String BLOCK = "io.github.resilience4j.retry.Retry$AsyncRetryBlock";
  private static final String CONTEXT =
      "io.github.resilience4j.retry.internal.RetryImpl$AsyncContextImpl";

  @Override
  public IntegrationName name() {
    return IntegrationName.RESILIENCE4J;
  }

  @Override
  public String library() {
    return Resilience4jIntegration.LIBRARY;
  }

  @Override
  public List<Hook> hooks() {
    return List.of(
        new Hook.Around(BLOCK, isConstructor(), AsyncAdvice.Created.class),
        new Hook.Around(BLOCK, named("run"), AsyncAdvice.Run.class),
        inBlock(AFTER, "get", "supplied"),
        inBlock(AFTER, "onError", "scheduling"),
        inBlock(AFTER, "onResult", "scheduling"),
        inBlock(BEFORE, "complete", "completing"),
        inBlock(BEFORE, "completeExceptionally", "completing"),
        new Hook.Around(CONTEXT, named("onError"), ContextAdvice.OnError.class),
        new Hook.Around(CONTEXT, named("onResult"), ContextAdvice.OnResult.class),
        new Hook.AtCall(
            CONTEXT,
            namedOneOf("handleThrowable", "onResult"),
            AFTER,
            "test",
            ContextAdvice.class,
            "isRetryable"));
  }

  private static Hook inBlock(Hook.When when, String called, String advice) {
    return new Hook.AtCall(BLOCK, isMethod(), when, called, AsyncAdvice.class, advice);
  }
}
