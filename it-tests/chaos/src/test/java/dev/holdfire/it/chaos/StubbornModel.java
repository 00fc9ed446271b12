package dev.holdfire.it.chaos;

import dev.langchain4j.agent.tool.ToolExecutionRequest;
import dev.langchain4j.data.message.AiMessage;
import dev.langchain4j.data.message.ChatMessage;
import dev.langchain4j.data.message.ToolExecutionResultMessage;
import dev.langchain4j.data.message.UserMessage;
import dev.langchain4j.model.chat.ChatModel;
import dev.langchain4j.model.chat.request.ChatRequest;
import dev.langchain4j.model.chat.response.ChatResponse;
import java.util.List;
import java.util.UUID;

/**
 * Asks for {@code openCase} until it works, whatever it is told, and answers with all that it was
 * told. The user's message is the summary, the logical call, and whether to reword after a failure.
 */
final class StubbornModel implements ChatModel {
  private static final int ASKS = 3;

  static String prompt(String summary, String call, boolean rewords) {
    return summary + " " + call + " " + rewords;
  }

  @Override
  public ChatResponse doChat(ChatRequest request) {
    return ChatResponse.builder().aiMessage(next(request.messages())).build();
  }

  private static AiMessage next(List<ChatMessage> turn) {
    String[] prompt = ((UserMessage) turn.get(0)).singleText().split(" ", -1);
    List<String> told =
        turn.stream()
            .filter(ToolExecutionResultMessage.class::isInstance)
            .map(message -> ((ToolExecutionResultMessage) message).text())
            .toList();
    if (told.size() == ASKS || told.stream().anyMatch(text -> text.startsWith(Tools.RECEIPT))) {
      return AiMessage.from(String.join("\n", told));
    }
    boolean rewords =
        Boolean.parseBoolean(prompt[2])
            && told.stream().anyMatch(text -> !text.contains(Tools.REJECTION));
    String summary = rewords ? prompt[0] + ", try " + told.size() : prompt[0];
    return AiMessage.from(
        ToolExecutionRequest.builder()
            .id("call_" + UUID.randomUUID())
            .name("openCase")
            .arguments("{\"summary\": \"%s\", \"call\": \"%s\"}".formatted(summary, prompt[1]))
            .build());
  }
}
