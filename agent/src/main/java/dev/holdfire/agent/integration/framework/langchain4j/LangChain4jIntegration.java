package dev.holdfire.agent.integration.framework.langchain4j;

import static net.bytebuddy.matcher.ElementMatchers.isConstructor;
import static net.bytebuddy.matcher.ElementMatchers.named;

import dev.holdfire.agent.config.IntegrationName;
import dev.holdfire.agent.weave.hook.Hook;
import dev.holdfire.agent.weave.hook.Integration;
import java.util.List;

/** AiServices, blocking and streaming. Every form reports its responses through the same events. */
public final class LangChain4jIntegration implements Integration {

  static final String TOOL_SERVICE = "dev.langchain4j.service.tool.ToolService";
  private static final String EVENTS = "dev.langchain4j.observability.event.DefaultAiService";

  @Override
  public IntegrationName name() {
    return IntegrationName.LANGCHAIN4J;
  }

  @Override
  public String library() {
    return "LangChain4j";
  }

  @Override
  public List<Hook> hooks() {
    return List.of(
        new Hook.Around(
            "dev.langchain4j.service.AiServiceContext",
            named("initChatMemories"),
            TurnAdvice.Memory.class),
        new Hook.Around(TOOL_SERVICE, named("createContext"), TurnAdvice.Begin.class),
        new Hook.Around(EVENTS + "RequestIssuedEvent", isConstructor(), TurnAdvice.Asked.class),
        new Hook.Around(
            EVENTS + "ResponseReceivedEvent", isConstructor(), TurnAdvice.Answered.class),
        new Hook.Around(
            TOOL_SERVICE, named("executeWithErrorHandling"), ExecutionAdvice.Blocking.class));
  }
}
