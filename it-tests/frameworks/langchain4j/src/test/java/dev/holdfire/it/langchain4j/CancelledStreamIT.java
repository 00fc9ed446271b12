package dev.holdfire.it.langchain4j;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.it.harness.ForkedTest;
import dev.holdfire.it.turns.Script;
import dev.holdfire.it.turns.Turns;
import dev.langchain4j.model.chat.StreamingChatModel;
import dev.langchain4j.model.chat.request.ChatRequest;
import dev.langchain4j.model.chat.response.ChatResponse;
import dev.langchain4j.model.chat.response.PartialResponse;
import dev.langchain4j.model.chat.response.PartialResponseContext;
import dev.langchain4j.model.chat.response.StreamingChatResponseHandler;
import dev.langchain4j.model.chat.response.StreamingHandle;

class CancelledStreamIT extends Turns {
  private static final class Handle implements StreamingHandle {
    private volatile boolean isCancelled;

    @Override
    public void cancel() {
      isCancelled = true;
    }

    @Override
    public boolean isCancelled() {
      return isCancelled;
    }
  }

  @Override
  protected void turn(Script script, Object tools, String conversation) {
    Assistant.on(script).tools(tools).build().listen(conversation);
  }

  @ForkedTest(bothWays = true)
  void aUserWhoStopsTheAnswerAndAsksAgainGetsOneTicket() {
    Script script = Script.of(ticket(""));
    Handle handle = new Handle();
    StreamingChatModel model =
        new StreamingChatModel() {
          @Override
          public void doChat(ChatRequest request, StreamingChatResponseHandler handler) {
            ChatResponse response = new ScriptedModel(script).doChat(request);
            if (response.aiMessage().hasToolExecutionRequests()) {
              handler.onCompleteResponse(response);
            } else {
              handler.onPartialResponse(
                  new PartialResponse("I have"), new PartialResponseContext(handle));
            }
          }
        };
    Assistant.on(script)
        .streamingChatModel(model)
        .tools(desk)
        .build()
        .streamIn(title, "go")
        .onPartialResponseWithContext((text, context) -> context.streamingHandle().cancel())
        .ignoreErrors()
        .start();
    assertThat(handle.isCancelled()).isTrue();

    turn(Script.of(ticket("")), desk, title);
    assertThat(desk.tickets.count()).isEqualTo(oneOr(2));
  }
}
