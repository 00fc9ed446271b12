package dev.holdfire.it.langchain4j;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.it.turns.Script;
import dev.langchain4j.memory.chat.MessageWindowChatMemory;
import dev.langchain4j.model.chat.response.ChatResponse;
import dev.langchain4j.service.AiServices;
import dev.langchain4j.service.MemoryId;
import dev.langchain4j.service.TokenStream;
import dev.langchain4j.service.UserMessage;
import java.util.concurrent.CompletableFuture;

public interface Assistant {
  String chat(@UserMessage String question);

  String chatIn(@MemoryId String conversation, @UserMessage String question);

  TokenStream stream(@UserMessage String question);

  TokenStream streamIn(@MemoryId String conversation, @UserMessage String question);

  static AiServices<Assistant> on(Script script) {
    ScriptedModel model = new ScriptedModel(script);
    return AiServices.builder(Assistant.class)
        .chatModel(model)
        .streamingChatModel(model.streaming())
        .chatMemoryProvider(
            id -> MessageWindowChatMemory.withMaxMessages(200 + script.told().size()));
  }

  /** Older versions take no method that returns nothing, not even a default one. */
  default Assistant ask(String conversation) {
    String answer = conversation == null ? chat("go") : chatIn(conversation, "go");
    assertThat(answer).isEqualTo("done");
    return this;
  }

  default Assistant listen(String conversation) {
    CompletableFuture<ChatResponse> end = new CompletableFuture<>();
    (conversation == null ? stream("go") : streamIn(conversation, "go"))
        .onPartialResponse(text -> {})
        .onCompleteResponse(end::complete)
        .onError(end::completeExceptionally)
        .start();
    assertThat(end.join().aiMessage().text()).isEqualTo("done");
    return this;
  }
}
