package dev.holdfire.agent.integration.retry.springcore;

import static dev.holdfire.agent.weave.hook.Hook.When.AFTER;
import static dev.holdfire.agent.weave.hook.Hook.When.INSTEAD;
import static net.bytebuddy.matcher.ElementMatchers.named;

import dev.holdfire.agent.config.IntegrationName;
import dev.holdfire.agent.weave.hook.Hook;
import dev.holdfire.agent.weave.hook.Integration;
import java.util.List;

/**
 * {@code RetryTemplate}, which a blocking {@code @Retryable} uses too; a reactive one sits on
 * Reactor's operator. The operation is not wrapped, because listeners are given the very object.
 */
public final class SpringCoreIntegration implements Integration {
  private static final String TEMPLATE = "org.springframework.core.retry.RetryTemplate";
  private static final String LOOP = "execute";

  @Override
  public IntegrationName name() {
    return IntegrationName.SPRING_FRAMEWORK;
  }

  @Override
  public String library() {
    return "Spring Framework Retry";
  }

  @Override
  public List<Hook> hooks() {
    return List.of(
        new Hook.Around(TEMPLATE, named(LOOP), LoopAdvice.class),
        inLoop(INSTEAD, "execute", "attempt"),
        inLoop(AFTER, "nextBackOff", "backOff"));
  }

  private static Hook inLoop(Hook.When when, String called, String advice) {
    return new Hook.AtCall(TEMPLATE, named(LOOP), when, called, LoopAdvice.class, advice);
  }
}
