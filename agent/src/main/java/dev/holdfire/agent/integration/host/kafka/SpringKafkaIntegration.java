package dev.holdfire.agent.integration.host.kafka;

import static net.bytebuddy.matcher.ElementMatchers.named;
import static net.bytebuddy.matcher.ElementMatchers.takesArguments;

import dev.holdfire.agent.config.IntegrationName;
import dev.holdfire.agent.weave.hook.Hook;
import dev.holdfire.agent.weave.hook.Integration;
import java.util.List;

/**
 * Record listeners of every form, since the container calls them all from one place. Its error
 * handler and recoverer run outside that place, and so outside the request.
 */
public final class SpringKafkaIntegration implements Integration {
  private static final String CONSUMER =
      "org.springframework.kafka.listener.KafkaMessageListenerContainer$ListenerConsumer";
  private static final String ROUTER =
      "org.springframework.kafka.retrytopic.DefaultDestinationTopicResolver";
  private static final String RECOVERER =
      "org.springframework.kafka.listener.DeadLetterPublishingRecoverer";

  @Override
  public IntegrationName name() {
    return IntegrationName.SPRING_KAFKA;
  }

  @Override
  public String library() {
    return "Spring Kafka";
  }

  @Override
  public List<Hook> hooks() {
    return List.of(
        new Hook.Around(CONSUMER, named("doInvokeOnMessage"), DeliveryAdvice.class),
        new Hook.Around(
            ROUTER,
            named("addDestinationTopics").and(takesArguments(2)),
            DeliveryAdvice.RetryTopics.class),
        new Hook.Around(
            RECOVERER, named("sendOrThrow").and(takesArguments(3)), DeliveryAdvice.Moving.class));
  }
}
