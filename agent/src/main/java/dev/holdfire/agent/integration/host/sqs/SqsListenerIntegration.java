package dev.holdfire.agent.integration.host.sqs;

import static net.bytebuddy.matcher.ElementMatchers.named;
import static net.bytebuddy.matcher.ElementMatchers.takesArgument;

import dev.holdfire.agent.config.IntegrationName;
import dev.holdfire.agent.weave.hook.Hook;
import dev.holdfire.agent.weave.hook.Integration;
import java.util.List;

/**
 * The stage that calls a listener with one message, blocking or not. Interceptors, the error
 * handler and the acknowledgement are stages of their own, outside the request.
 */
public final class SqsListenerIntegration implements Integration {
  @Override
  public IntegrationName name() {
    return IntegrationName.SPRING_CLOUD_AWS_SQS;
  }

  @Override
  public String library() {
    return "Spring Cloud AWS SQS";
  }

  @Override
  public List<Hook> hooks() {
    return List.of(
        new Hook.Around(
            "io.awspring.cloud.sqs.listener.pipeline.MessageListenerExecutionStage",
            named("process").and(takesArgument(0, named("org.springframework.messaging.Message"))),
            MessageAdvice.class));
  }
}
