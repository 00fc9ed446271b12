package dev.holdfire.agent.integration.reactive.kotlin;

import static net.bytebuddy.matcher.ElementMatchers.named;

import dev.holdfire.agent.config.IntegrationName;
import dev.holdfire.agent.weave.hook.Hook;
import dev.holdfire.agent.weave.hook.Integration;
import java.util.List;

/** Resilience4j's retry of a suspend function and of a flow. Both ask its asynchronous context. */
public final class Resilience4jKotlinIntegration implements Integration {
  private static final String FUNCTIONS = "io.github.resilience4j.kotlin.retry.RetryKt";
  private static final String FLOWS = "io.github.resilience4j.kotlin.retry.FlowRetryKt$retry$";
  private static final String EXECUTE = "executeSuspendFunction";

  @Override
  public IntegrationName name() {
    return IntegrationName.RESILIENCE4J;
  }

  @Override
  public String library() {
    return "Resilience4j Retry for Kotlin";
  }

  @Override
  public List<Hook> hooks() {
    return List.of(
        new Hook.Around(FUNCTIONS, named(EXECUTE), Resilience4jAdvice.Execute.class),
        at(FUNCTIONS, EXECUTE, Hook.When.AFTER, "asyncContext", "opened"),
        at(FUNCTIONS, EXECUTE, Hook.When.INSTEAD, "onError", "onError"),
        at(FUNCTIONS, EXECUTE, Hook.When.INSTEAD, "onResult", "onResult"),
        at(FLOWS + "1", "invokeSuspend", Hook.When.INSTEAD, "onResult", "onItem"),
        at(FLOWS + "2", "invokeSuspend", Hook.When.INSTEAD, "onError", "onFlowError"));
  }

  private static Hook at(String type, String method, Hook.When when, String called, String advice) {
    return new Hook.AtCall(type, named(method), when, called, Resilience4jAdvice.class, advice);
  }
}
