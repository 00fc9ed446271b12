package dev.holdfire.agent.integration.client.service.openai;

import static net.bytebuddy.matcher.ElementMatchers.named;
import static net.bytebuddy.matcher.ElementMatchers.takesArguments;

import dev.holdfire.agent.config.IntegrationName;
import dev.holdfire.agent.weave.hook.Hook;
import dev.holdfire.agent.weave.hook.Integration;
import java.util.List;

/**
 * The client's retry loop runs whole inside the layers of its send. Its decisions find the send
 * there, also in the asynchronous form, whose stages keep the frames in which they were added.
 */
public final class OpenAiIntegration implements Integration {
  private static final String CLIENT = "com.openai.core.http.RetryingHttpClient";

  @Override
  public IntegrationName name() {
    return IntegrationName.OPENAI_JAVA;
  }

  @Override
  public String library() {
    return "openai-java";
  }

  @Override
  public List<Hook> hooks() {
    return List.of(
        new Hook.Around(
            "com.openai.core.PrepareRequest", named("prepareAsync"), OpenAiAdvice.Prepare.class),
        new Hook.Around(
            CLIENT, named("execute").and(takesArguments(2)), OpenAiAdvice.Execute.class),
        new Hook.Around(
            CLIENT, named("executeAsync").and(takesArguments(2)), OpenAiAdvice.Execute.class),
        new Hook.Around(CLIENT, named("shouldRetry"), OpenAiAdvice.ShouldRetry.class));
  }
}
