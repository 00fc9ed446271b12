package dev.holdfire.it.langchain4j;

import dev.holdfire.it.turns.Outside;
import dev.holdfire.it.turns.Script;
import dev.langchain4j.agent.tool.ToolExecutionRequest;
import dev.langchain4j.data.message.AiMessage;
import dev.langchain4j.data.message.ChatMessage;
import dev.langchain4j.data.message.ToolExecutionResultMessage;
import dev.langchain4j.model.chat.ChatModel;
import dev.langchain4j.model.chat.StreamingChatModel;
import dev.langchain4j.model.chat.request.ChatRequest;
import dev.langchain4j.model.chat.response.ChatResponse;
import dev.langchain4j.model.chat.response.CompleteToolCall;
import dev.langchain4j.model.chat.response.StreamingChatResponseHandler;
import java.util.ArrayList;
import java.util.List;

/** A {@link Script} as LangChain4j's models. */
class ScriptedModel implements ChatModel {
  private final Script script;

  ScriptedModel(Script script) {
    this.script = script;
  }

  @Override
  public ChatResponse doChat(ChatRequest request) {
    List<String> results = new ArrayList<>();
    List<ChatMessage> messages = request.messages();
    for (int i = messages.size() - 1;
        messages.get(i) instanceof ToolExecutionResultMessage result;
        i--) {
      results.add(0, result.text());
    }
    Script.Response response = script.respond(results);
    List<ToolExecutionRequest> calls =
        response.calls().stream()
            .map(
                call ->
                    ToolExecutionRequest.builder()
                        .id(call.id())
                        .name(call.tool())
                        .arguments(call.json())
                        .build())
            .toList();
    return ChatResponse.builder()
        .id(response.id())
        .aiMessage(calls.isEmpty() ? AiMessage.from("done") : AiMessage.from(calls))
        .build();
  }

  /** Answers on a thread that knows nothing of the caller, as an HTTP client does. */
  StreamingChatModel streaming() {
    return new StreamingChatModel() {
      @Override
      public void doChat(ChatRequest request, StreamingChatResponseHandler handler) {
        Outside.run(
            () -> {
              try {
                ChatResponse response = ScriptedModel.this.doChat(request);
                List<ToolExecutionRequest> calls = response.aiMessage().toolExecutionRequests();
                for (int i = 0; i < calls.size(); i++) {
                  handler.onCompleteToolCall(new CompleteToolCall(i, calls.get(i)));
                }
                handler.onCompleteResponse(response);
              } catch (RuntimeException error) {
                handler.onError(error);
              }
            });
      }
    };
  }
}
