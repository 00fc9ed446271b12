package dev.holdfire.it.older;

import com.google.adk.agents.LlmAgent;
import com.google.adk.models.BaseLlm;
import com.google.adk.models.BaseLlmConnection;
import com.google.adk.models.LlmRequest;
import com.google.adk.models.LlmResponse;
import com.google.adk.runner.InMemoryRunner;
import com.google.adk.tools.FunctionTool;
import com.google.genai.types.Content;
import com.google.genai.types.Part;
import com.openai.client.okhttp.OpenAIOkHttpClient;
import com.openai.models.batches.BatchCancelParams;
import dev.holdfire.Mutating;
import dev.holdfire.it.harness.Reply;
import dev.langchain4j.agent.tool.ToolExecutionRequest;
import dev.langchain4j.agentic.Agent;
import dev.langchain4j.agentic.AgenticServices;
import dev.langchain4j.data.message.AiMessage;
import dev.langchain4j.data.message.ToolExecutionResultMessage;
import dev.langchain4j.model.chat.ChatModel;
import dev.langchain4j.model.chat.request.ChatRequest;
import dev.langchain4j.model.chat.response.ChatResponse;
import dev.langchain4j.service.AiServices;
import dev.langchain4j.service.UserMessage;
import dev.langchain4j.service.V;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationRegistry;
import io.micrometer.tracing.Tracer;
import io.reactivex.rxjava3.core.Flowable;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.springframework.ai.chat.client.ChatClient;
import org.springframework.ai.chat.messages.AssistantMessage;
import org.springframework.ai.chat.model.Generation;
import org.springframework.ai.model.tool.ToolCallingChatOptions;
import org.springframework.ai.model.tool.ToolCallingManager;
import org.springframework.ai.model.tool.ToolExecutionResult;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;

/** Each model asks for one write, and answers with its result. */
class FrameworksIT extends OlderCases {
  private static final String TOOL = "order";
  private static final String ARGUMENTS = "{\"item\":\"tea\"}";

  public interface Clerk {
    @Agent
    @UserMessage("{{wish}}")
    String serve(@V("wish") String wish);
  }

  public static final class Shop {
    private int orders;

    @Mutating
    @dev.langchain4j.agent.tool.Tool
    @org.springframework.ai.tool.annotation.Tool
    public Map<String, Object> order(String item) {
      return Map.of(item, ++orders);
    }
  }

  @EnableAutoConfiguration
  static class Application {}

  @Override
  List<Use> uses() {
    String first = "{\"tea\":1}";
    return List.of(
        Use.of("LangChain4j", first, FrameworksIT::langChain4j).notProtected(),
        Use.of("langchain4j-agentic", first, FrameworksIT::agentic),
        Use.of("langchain4j-mcp", "order 1", McpShop::throughLangChain4j).notProtected(),
        Use.of("MCP Java SDK", "order 1", McpShop::throughTheSdk).notProtected(),
        Use.of("Spring AI", first, FrameworksIT::springAi).notProtected(),
        Use.of("Google ADK", "{tea=1}", FrameworksIT::adk).notProtected(),
        Use.client("openai-java", FrameworksIT::openAi),
        Use.of("Micrometer", true, FrameworksIT::isInSpringBootsTrace));
  }

  private static String langChain4j() {
    return AiServices.builder(Clerk.class)
        .chatModel(new LangChain4jModel())
        .tools(new Shop())
        .build()
        .serve("tea");
  }

  private static Object agentic() {
    Clerk clerk =
        AgenticServices.agentBuilder(Clerk.class)
            .chatModel(new LangChain4jModel())
            .tools(new Shop())
            .outputName("answer")
            .build();
    return AgenticServices.sequenceBuilder()
        .subAgents(clerk)
        .outputName("answer")
        .build()
        .invoke(Map.of("wish", "tea"));
  }

  private static String springAi() {
    org.springframework.ai.chat.model.ChatModel model =
        prompt -> {
          var call = new AssistantMessage.ToolCall("1", "function", TOOL, ARGUMENTS);
          var asks = new Generation(new AssistantMessage("", Map.of(), List.of(call)));
          ToolExecutionResult result =
              ToolCallingManager.builder()
                  .build()
                  .executeToolCalls(
                      prompt, new org.springframework.ai.chat.model.ChatResponse(List.of(asks)));
          return new org.springframework.ai.chat.model.ChatResponse(
              ToolExecutionResult.buildGenerations(result));
        };
    return ChatClient.create(model)
        .prompt("tea")
        .options(ToolCallingChatOptions.builder().build())
        .tools(new Shop())
        .call()
        .content();
  }

  private static String adk() {
    LlmAgent agent =
        LlmAgent.builder()
            .name("clerk")
            .model(new AdkModel())
            .tools(FunctionTool.create(new Shop(), TOOL))
            .build();
    InMemoryRunner runner = new InMemoryRunner(agent);
    String session = runner.sessionService().createSession("clerk", "ann").blockingGet().id();
    return runner
        .runAsync("ann", session, Content.fromParts(Part.fromText("tea")))
        .blockingLast()
        .stringifyContent();
  }

  private static Callable<?> openAi(Arrivals arrivals) {
    var client =
        OpenAIOkHttpClient.builder()
            .apiKey("test")
            .baseUrl(arrivals.serve(Reply.OK.body("{}")))
            .build();
    return () -> client.batches().cancel(BatchCancelParams.builder().batchId("7").build());
  }

  private static boolean isInSpringBootsTrace() {
    try (var beans =
        new SpringApplicationBuilder(Application.class).web(WebApplicationType.NONE).run()) {
      Callable<String> trace = () -> beans.getBean(Tracer.class).currentSpan().context().traceId();
      return Observation.createNotStarted("request", beans.getBean(ObservationRegistry.class))
          .observe(
              () ->
                  Tools.write(trace)
                      .equals(beans.getBean(Tracer.class).currentSpan().context().traceId()));
    }
  }

  private static final class LangChain4jModel implements ChatModel {
    @Override
    public ChatResponse doChat(ChatRequest request) {
      AiMessage answer =
          request.messages().get(request.messages().size() - 1)
                  instanceof ToolExecutionResultMessage result
              ? AiMessage.from(result.text().replaceAll("\\s", ""))
              : AiMessage.from(
                  ToolExecutionRequest.builder().id("1").name(TOOL).arguments(ARGUMENTS).build());
      return ChatResponse.builder().aiMessage(answer).build();
    }
  }

  private static final class AdkModel extends BaseLlm {
    AdkModel() {
      super("scripted");
    }

    @Override
    public Flowable<LlmResponse> generateContent(LlmRequest request, boolean streams) {
      Part last =
          request.contents().get(request.contents().size() - 1).parts().orElseThrow().get(0);
      Part answer =
          last.functionResponse()
              .map(result -> Part.fromText(result.response().orElseThrow().toString()))
              .orElse(Part.fromFunctionCall(TOOL, Map.of("item", "tea")));
      return Flowable.just(
          LlmResponse.builder()
              .content(Content.builder().role("model").parts(List.of(answer)).build())
              .build());
    }

    @Override
    public BaseLlmConnection connect(LlmRequest request) {
      throw new UnsupportedOperationException("Live sessions");
    }
  }
}
