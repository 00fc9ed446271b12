package dev.holdfire.demo.story;

import dev.langchain4j.agent.tool.ToolExecutionRequest;
import dev.langchain4j.data.message.AiMessage;
import dev.langchain4j.data.message.ChatMessage;
import dev.langchain4j.data.message.ToolExecutionResultMessage;
import dev.langchain4j.model.chat.ChatModel;
import dev.langchain4j.model.chat.request.ChatRequest;
import dev.langchain4j.model.chat.response.ChatResponse;
import java.util.List;
import java.util.UUID;

/**
 * Stands in for a language model, so that the demo needs no network. It asks for one tool call, and
 * replies with what it was told, word for word and a line for each result.
 */
final class ScriptedModel implements ChatModel {
  private final String tool;
  private final String jsonArguments;
  private final int maxCalls;

  private ScriptedModel(String tool, String jsonArguments, int maxCalls) {
    this.tool = tool;
    this.jsonArguments = jsonArguments;
    this.maxCalls = maxCalls;
  }

  static ScriptedModel calling(String tool, String jsonArguments) {
    return new ScriptedModel(tool, jsonArguments, 1);
  }

  ScriptedModel askingAgainAfterAnError() {
    return new ScriptedModel(tool, jsonArguments, maxCalls + 1);
  }

  @Override
  public ChatResponse doChat(ChatRequest request) {
    return ChatResponse.builder().aiMessage(next(request.messages())).build();
  }

  private AiMessage next(List<ChatMessage> turn) {
    if (turn.get(turn.size() - 1) instanceof ToolExecutionResultMessage result) {
      List<String> told =
          turn.stream()
              .filter(ToolExecutionResultMessage.class::isInstance)
              .map(message -> ((ToolExecutionResultMessage) message).text().replace('\n', ' '))
              .toList();
      if (told.size() >= maxCalls || !Boolean.TRUE.equals(result.isError())) {
        return AiMessage.from(String.join("\n", told));
      }
    }
    // A real model gives each call a new id, also when it repeats itself.
    return AiMessage.from(
        ToolExecutionRequest.builder()
            .id("call_" + UUID.randomUUID())
            .name(tool)
            .arguments(jsonArguments)
            .build());
  }
}
