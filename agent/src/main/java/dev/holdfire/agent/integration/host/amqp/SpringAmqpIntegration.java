package dev.holdfire.agent.integration.host.amqp;

import static net.bytebuddy.matcher.ElementMatchers.named;

import dev.holdfire.agent.config.IntegrationName;
import dev.holdfire.agent.weave.hook.Hook;
import dev.holdfire.agent.weave.hook.Integration;
import java.util.List;

/**
 * The listeners of RabbitMQ's containers. The hook is inside a container's advice chain, so each
 * attempt of a retry interceptor is a run too, and its recoverer is outside.
 */
public final class SpringAmqpIntegration implements Integration {
  @Override
  public IntegrationName name() {
    return IntegrationName.SPRING_AMQP;
  }

  @Override
  public String library() {
    return "Spring AMQP";
  }

  @Override
  public List<Hook> hooks() {
    return List.of(
        new Hook.Around(
            "org.springframework.amqp.rabbit.listener.AbstractMessageListenerContainer",
            named("actualInvokeListener"),
            MessageAdvice.class));
  }
}
