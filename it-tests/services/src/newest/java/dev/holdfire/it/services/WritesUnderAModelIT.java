package dev.holdfire.it.services;

import static dev.holdfire.it.services.Tools.isInDoubtAfterSwallowing;
import static dev.holdfire.it.services.Tools.onceInsteadOf;
import static dev.holdfire.it.services.Tools.retryingThrice;
import static org.assertj.core.api.Assertions.assertThat;

import com.openai.client.OpenAIClient;
import com.openai.models.responses.ResponseCreateParams;
import dev.holdfire.it.harness.Fork;
import dev.holdfire.it.harness.ForkedTest;
import dev.holdfire.it.harness.ScriptedServer;
import dev.langchain4j.model.chat.ChatModel;
import dev.langchain4j.model.chat.request.ChatRequest;
import dev.langchain4j.model.chat.response.ChatResponse;

/** A model's call is inference, unless the client beneath it knows better. */
class WritesUnderAModelIT {
  @ForkedTest(bothWays = true)
  void aResponseInAStoredConversationIsAWrite() {
    try (ScriptedServer server = new ScriptedServer()) {
      OpenAIClient client = OpenAiIT.client(server).build();
      var request = ResponseCreateParams.builder().model("m").input("hi");
      ChatModel plain = retryingModel(client, request.build());
      ChatModel stored = retryingModel(client, request.conversation("conv_1").build());

      server.always(OpenAiIT.status(500));
      assertThat(isInDoubtAfterSwallowing(() -> plain.chat("hi"))).isFalse();
      assertThat(server.count()).isEqualTo(9);

      server.clear();
      server.always(OpenAiIT.status(500));
      assertThat(isInDoubtAfterSwallowing(() -> retryingThrice(() -> stored.chat("hi"))))
          .isEqualTo(Fork.guarded());
      assertThat(server.count()).isEqualTo(onceInsteadOf(27));
    }
  }

  private static ChatModel retryingModel(OpenAIClient client, ResponseCreateParams request) {
    return new ChatModel() {
      @Override
      public ChatResponse doChat(ChatRequest unused) {
        throw new AssertionError(retryingThrice(() -> client.responses().create(request)));
      }
    };
  }
}
