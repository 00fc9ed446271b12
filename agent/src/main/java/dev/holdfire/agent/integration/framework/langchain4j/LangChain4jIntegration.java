package dev.holdfire.agent.integration.framework.langchain4j;

import static net.bytebuddy.matcher.ElementMatchers.isConstructor;
import static net.bytebuddy.matcher.ElementMatchers.nameStartsWith;
import static net.bytebuddy.matcher.ElementMatchers.named;
import static net.bytebuddy.matcher.ElementMatchers.takesArguments;

import dev.holdfire.agent.config.IntegrationName;
import dev.holdfire.agent.integration.framework.langchain4j.turn.CancelAdvice;
import dev.holdfire.agent.weave.hook.Hook;
import dev.holdfire.agent.weave.hook.Integration;
import java.util.List;
import java.util.Set;
import net.bytebuddy.description.type.TypeDescription;

/** AiServices. From 1.6, every form reports its responses through the same events. */
public final class LangChain4jIntegration implements Integration {
  static final String TOOL_SERVICE = "dev.langchain4j.service.tool.ToolService";
  static final String STREAM_HANDLER = "dev.langchain4j.service.AiServiceStreamingResponseHandler";
  static final String EXECUTE = "executeWithErrorHandling";
  private static final String EVENTS = "dev.langchain4j.observability.event.DefaultAiService";
  private static final String REQUEST_EVENT = EVENTS + "RequestIssuedEvent";
  private static final String CANCELLED_EVENT = EVENTS + "CancelledEvent";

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
        new Hook.Around(
            "dev.langchain4j.service.tool.ToolExecution$Builder",
            named("result"),
            OwnResultAdvice.class),
        new Hook.Around(TOOL_SERVICE, named("createContext"), TurnAdvice.Begin.class),
        new Hook.Around(REQUEST_EVENT, isConstructor(), TurnAdvice.Asked.class),
        new Hook.Around(STREAM_HANDLER, isConstructor(), TurnAdvice.Streaming.class),
        new Hook.Around(
            EVENTS + "ResponseReceivedEvent", isConstructor(), TurnAdvice.Answered.class),
        new Hook.Around(EVENTS + "ErrorEvent", isConstructor(), TurnAdvice.Failed.class),
        new Hook.Around(CANCELLED_EVENT, isConstructor(), TurnAdvice.Failed.class),
        Hook.optional(
            new Hook.Around(
                STREAM_HANDLER,
                nameStartsWith("onPartial").and(takesArguments(2)),
                TurnAdvice.Chunk.class)),
        new Hook.Around(TOOL_SERVICE, named(EXECUTE), ExecutionAdvice.Blocking.class),
        Hook.optional(
            new Hook.Around(TOOL_SERVICE, named(EXECUTE + "Async"), ExecutionAdvice.Async.class)),
        Hook.optional(
            new Hook.Around(
                TOOL_SERVICE, named("findCompensatingActions"), CompensationAdvice.class)));
  }

  @Override
  public Set<String> optionalTypes() {
    return Set.of(REQUEST_EVENT, CANCELLED_EVENT);
  }

  @Override
  public List<Hook.Around> hooksOnSubtypes() {
    return List.of(
        new Hook.Around(
            "dev.langchain4j.model.chat.response.StreamingHandle",
            named("cancel"),
            CancelAdvice.class));
  }

  @Override
  public boolean appliesTo(TypeDescription hooked) {
    return !EarlyServiceIntegration.isEarly(hooked);
  }
}
