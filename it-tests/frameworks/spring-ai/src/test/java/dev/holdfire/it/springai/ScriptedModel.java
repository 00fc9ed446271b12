package dev.holdfire.it.springai;

import dev.holdfire.it.turns.Outside;
import dev.holdfire.it.turns.Script;
import java.util.List;
import java.util.Objects;
import org.springframework.ai.chat.client.ChatClient;
import org.springframework.ai.chat.client.advisor.MessageChatMemoryAdvisor;
import org.springframework.ai.chat.memory.ChatMemory;
import org.springframework.ai.chat.memory.MessageWindowChatMemory;
import org.springframework.ai.chat.messages.AssistantMessage;
import org.springframework.ai.chat.messages.Message;
import org.springframework.ai.chat.messages.ToolResponseMessage;
import org.springframework.ai.chat.metadata.ChatResponseMetadata;
import org.springframework.ai.chat.model.ChatModel;
import org.springframework.ai.chat.model.ChatResponse;
import org.springframework.ai.chat.model.Generation;
import org.springframework.ai.chat.prompt.Prompt;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** A {@link Script} as Spring AI's model. Each version has a subclass called {@code Model}. */
abstract class ScriptedModel implements ChatModel {
  private final Script script;

  ScriptedModel(Script script) {
    this.script = script;
  }

  static ChatClient.ChatClientRequestSpec prompt(Script script, String conversation) {
    ChatClient.ChatClientRequestSpec prompt = ChatClient.create(new Model(script)).prompt("go");
    return conversation == null
        ? prompt
        : prompt
            .advisors(
                MessageChatMemoryAdvisor.builder(
                        MessageWindowChatMemory.builder().maxMessages(200).build())
                    .build())
            .advisors(advisors -> advisors.param(ChatMemory.CONVERSATION_ID, conversation));
  }

  @Override
  public ChatResponse call(Prompt prompt) {
    List<Message> messages = prompt.getInstructions();
    List<String> results =
        messages.get(messages.size() - 1) instanceof ToolResponseMessage last
            ? last.getResponses().stream()
                .map(ToolResponseMessage.ToolResponse::responseData)
                .toList()
            : List.of();
    Script.Response response = script.respond(results);
    List<AssistantMessage.ToolCall> calls =
        response.calls().stream()
            .map(
                call ->
                    new AssistantMessage.ToolCall(call.id(), "function", call.tool(), call.json()))
            .toList();
    AssistantMessage message =
        AssistantMessage.builder().content(calls.isEmpty() ? "done" : "").toolCalls(calls).build();
    return new ChatResponse(
        List.of(new Generation(message)),
        ChatResponseMetadata.builder().id(Objects.toString(response.id(), "")).build());
  }

  /** Answers on a thread that knows nothing of the caller, as an HTTP client does. */
  @Override
  public Flux<ChatResponse> stream(Prompt prompt) {
    return Mono.<Prompt>create(sink -> Outside.run(() -> sink.success(prompt)))
        .publishOn(Schedulers.boundedElastic())
        .map(this::call)
        .flux();
  }
}
