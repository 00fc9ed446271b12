package dev.holdfire.agent.integration.host.transaction;

import static net.bytebuddy.matcher.ElementMatchers.named;
import static net.bytebuddy.matcher.ElementMatchers.takesArguments;

import dev.holdfire.agent.config.IntegrationName;
import dev.holdfire.agent.weave.hook.Hook;
import dev.holdfire.agent.weave.hook.Integration;
import java.util.List;

/** The transacted session of a JMS listener, and the messages that {@code JmsTemplate} sends. */
public final class JmsSessionIntegration implements Integration {
  private static final String JMS = "org.springframework.jms.";
  private static final String UTILS = JMS + "support.JmsUtils";

  @Override
  public IntegrationName name() {
    return IntegrationName.SPRING_TRANSACTIONS;
  }

  @Override
  public String library() {
    return "A transacted JMS session";
  }

  @Override
  public boolean isAuxiliary() {
    return true;
  }

  @Override
  public List<Hook> hooks() {
    return List.of(
        new Hook.Around(
            JMS + "listener.AbstractMessageListenerContainer",
            named("doExecuteListener"),
            JmsSessionAdvice.class),
        new Hook.Around(
            JMS + "core.JmsTemplate",
            named("doSend").and(takesArguments(3)),
            JmsSessionAdvice.Send.class),
        new Hook.Around(
            JMS + "support.destination.JmsDestinationAccessor",
            named("resolveDestinationName"),
            JmsSessionAdvice.LookUp.class),
        new Hook.Around(UTILS, named("commitIfNecessary"), SessionEndAdvice.Commit.class),
        new Hook.Around(UTILS, named("rollbackIfNecessary"), SessionEndAdvice.Rollback.class));
  }
}
