package dev.holdfire.agent.integration.host.transaction;

import static net.bytebuddy.matcher.ElementMatchers.named;

import dev.holdfire.agent.config.IntegrationName;
import dev.holdfire.agent.weave.hook.Hook;
import dev.holdfire.agent.weave.hook.Integration;
import java.util.List;

/**
 * The transacted channel of an AMQP listener, and the messages that {@code RabbitTemplate} sends.
 */
public final class AmqpChannelIntegration implements Integration {
  private static final String RABBIT = "org.springframework.amqp.rabbit.";
  private static final String UTILS = RABBIT + "connection.RabbitUtils";

  @Override
  public IntegrationName name() {
    return IntegrationName.SPRING_TRANSACTIONS;
  }

  @Override
  public String library() {
    return "A transacted AMQP channel";
  }

  @Override
  public boolean isAuxiliary() {
    return true;
  }

  @Override
  public List<Hook> hooks() {
    return List.of(
        new Hook.Around(
            RABBIT + "listener.SimpleMessageListenerContainer",
            named("doReceiveAndExecute"),
            AmqpChannelAdvice.Simple.class),
        new Hook.Around(
            RABBIT + "listener.DirectMessageListenerContainer$SimpleConsumer",
            named("callExecuteListener"),
            AmqpChannelAdvice.Direct.class),
        new Hook.Around(RABBIT + "core.RabbitTemplate", named("doSend"), AmqpChannelAdvice.class),
        new Hook.Around(UTILS, named("commitIfNecessary"), SessionEndAdvice.Commit.class),
        new Hook.Around(UTILS, named("rollbackIfNecessary"), SessionEndAdvice.Rollback.class));
  }
}
