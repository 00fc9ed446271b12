package dev.holdfire.agent.integration.host.jms;

import static net.bytebuddy.matcher.ElementMatchers.named;

import dev.holdfire.agent.config.IntegrationName;
import dev.holdfire.agent.weave.hook.Hook;
import dev.holdfire.agent.weave.hook.Integration;
import java.util.List;

/** The listeners of Spring's containers. The error handler runs outside the request. */
public final class SpringJmsIntegration implements Integration {
  @Override
  public IntegrationName name() {
    return IntegrationName.SPRING_JMS;
  }

  @Override
  public String library() {
    return "Spring JMS";
  }

  @Override
  public List<Hook> hooks() {
    return List.of(
        new Hook.Around(
            "org.springframework.jms.listener.AbstractMessageListenerContainer",
            named("invokeListener"),
            MessageAdvice.class));
  }
}
