package dev.holdfire.agent.integration.retry.spring;

import static dev.holdfire.agent.weave.hook.Hook.When.AFTER;
import static dev.holdfire.agent.weave.hook.Hook.When.BEFORE;
import static net.bytebuddy.matcher.ElementMatchers.named;

import dev.holdfire.agent.config.IntegrationName;
import dev.holdfire.agent.weave.hook.Hook;
import dev.holdfire.agent.weave.hook.Integration;
import java.util.List;

/**
 * {@code RetryTemplate}, which {@code @Retryable} uses too. The hooks are on the calls that its
 * loop makes, because subclasses may override the methods called.
 */
public final class SpringRetryIntegration implements Integration {
  private static final String TEMPLATE = "org.springframework.retry.support.RetryTemplate";
  private static final String LOOP = "doExecute";

  @Override
  public IntegrationName name() {
    return IntegrationName.SPRING_RETRY;
  }

  @Override
  public String library() {
    return "Spring Retry";
  }

  @Override
  public List<Hook> hooks() {
    return List.of(
        new Hook.Around(TEMPLATE, named(LOOP), TemplateAdvice.class),
        inLoop(AFTER, "open", "opened"),
        inLoop(BEFORE, "doWithRetry", "attemptBegins"),
        inLoop(AFTER, "doWithRetry", "attemptReturned"),
        inLoop(BEFORE, "registerThrowable", "attemptFailed"),
        inLoop(AFTER, "canRetry", "canRetry"));
  }

  private static Hook inLoop(Hook.When when, String called, String advice) {
    return new Hook.AtCall(TEMPLATE, named(LOOP), when, called, TemplateAdvice.class, advice);
  }
}
