package dev.holdfire.agent.integration.framework.langchain4j;

import static net.bytebuddy.matcher.ElementMatchers.named;

import dev.holdfire.agent.config.IntegrationName;
import dev.holdfire.agent.weave.hook.Hook;
import dev.holdfire.agent.weave.hook.Integration;
import java.util.List;

/**
 * Quarkus LangChain4j, which has tool loops of its own. It reports a model's responses and failures
 * through LangChain4j's events, whose hooks serve here too.
 */
public final class QuarkusIntegration implements Integration {
  private static final String SERVICES = "io.quarkiverse.langchain4j.runtime.aiservice.";
  private static final String METHOD = SERVICES + "AiServiceMethodImplementationSupport";
  private static final String STREAM = SERVICES + "QuarkusAiServiceStreamingResponseHandler";

  @Override
  public IntegrationName name() {
    return IntegrationName.LANGCHAIN4J;
  }

  @Override
  public String library() {
    return "Quarkus LangChain4j";
  }

  @Override
  public List<Hook> hooks() {
    return List.of(
        new Hook.Around(METHOD, named("doImplement"), QuarkusAdvice.Invoked.class),
        new Hook.AtCall(
            METHOD,
            named("doImplement0"),
            Hook.When.BEFORE,
            "invocationContext",
            QuarkusAdvice.class,
            "withTurn"),
        new Hook.Around(METHOD, named("executeTool"), ExecutionAdvice.Blocking.class),
        new Hook.Around(STREAM, named("executeTool"), ExecutionAdvice.Blocking.class),
        new Hook.Around(
            SERVICES + "QuarkusAiServiceTokenStream",
            named("getStreamingHandle"),
            QuarkusAdvice.Cancelled.class));
  }
}
