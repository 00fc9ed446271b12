package dev.holdfire.it.langchain4j;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.holdfire.it.harness.ForkedTest;
import dev.holdfire.it.turns.Outside;
import dev.holdfire.it.turns.Script;
import dev.holdfire.it.turns.TurnCases;
import dev.langchain4j.memory.chat.MessageWindowChatMemory;
import dev.langchain4j.model.chat.ChatModel;
import dev.langchain4j.model.chat.request.ChatRequest;
import dev.langchain4j.model.chat.response.ChatResponse;
import dev.langchain4j.service.AiServices;
import dev.langchain4j.service.MemoryId;
import dev.langchain4j.service.UserMessage;
import dev.langchain4j.service.tool.ToolErrorHandlerResult;
import java.net.SocketTimeoutException;
import java.util.concurrent.CompletableFuture;

class FutureServiceIT extends TurnCases {
  interface Futures {
    CompletableFuture<String> chat(@UserMessage String question);

    CompletableFuture<String> chatIn(@MemoryId String conversation, @UserMessage String question);
  }

  private static AiServices<Futures> on(Script script, Object tools) {
    ChatModel model =
        new ScriptedModel(script) {
          @Override
          public CompletableFuture<ChatResponse> doChatAsync(ChatRequest request) {
            return CompletableFuture.supplyAsync(() -> doChat(request), Outside::run);
          }
        };
    return AiServices.builder(Futures.class)
        .chatModel(model)
        .chatMemoryProvider(
            id -> MessageWindowChatMemory.withMaxMessages(200 + script.told().size()))
        .tools(tools);
  }

  @Override
  protected void turn(Script script, Object tools, String conversation) {
    Futures service =
        on(script, tools)
            .toolExecutionErrorHandler(
                (error, context) -> ToolErrorHandlerResult.text(error.getMessage()))
            .build();
    assertThat(
            (conversation == null ? service.chat("go") : service.chatIn(conversation, "go")).join())
        .isEqualTo("done");
  }

  @ForkedTest
  void byDefaultAnErrorFailsTheTurnAndARefusalReachesTheModel() {
    desk.tickets.losingAnswers(1);
    Script script = Script.of(ticket(""));
    Futures service = on(script, desk).build();
    assertThatThrownBy(() -> service.chat("go").join())
        .hasRootCauseInstanceOf(SocketTimeoutException.class);
    assertThat(service.chatIn("another", "go").join()).isEqualTo("done");
    assertThat(script.told()).singleElement().asString().contains(LOST);
    assertThat(desk.tickets.count()).isOne();
  }
}
