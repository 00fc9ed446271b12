package dev.holdfire.it.langchain4j;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.holdfire.Mutating;
import dev.holdfire.RepeatBlockedException;
import dev.holdfire.it.harness.Fork;
import dev.holdfire.it.harness.ForkedTest;
import dev.holdfire.it.harness.Reply;
import dev.holdfire.it.harness.ScriptedServer;
import dev.langchain4j.data.message.UserMessage;
import dev.langchain4j.model.anthropic.AnthropicBatchChatModel;
import dev.langchain4j.model.batch.BatchRequest;
import dev.langchain4j.model.chat.request.ChatRequest;
import dev.langchain4j.model.openai.OpenAiEmbeddingModel;
import java.util.List;

/** A batch and an embedding pass through the same retry of LangChain4j's. */
class BatchIT implements AutoCloseable {
  private final ScriptedServer provider = new ScriptedServer();
  private final String text = Fork.unique();

  @Mutating
  void submit(String text) {
    AnthropicBatchChatModel.builder()
        .baseUrl(provider.url("/v1"))
        .apiKey("none")
        .modelName("m")
        .maxRetries(1)
        .build()
        .submit(
            new BatchRequest<>(
                List.of(ChatRequest.builder().messages(UserMessage.from(text)).build())));
  }

  @Mutating
  void index(String text) {
    OpenAiEmbeddingModel.builder()
        .baseUrl(provider.url("/v1"))
        .apiKey("none")
        .modelName("m")
        .maxRetries(1)
        .build()
        .embed(text);
  }

  @Override
  public void close() {
    provider.close();
  }

  @ForkedTest(bothWays = true)
  void aBatchWhoseAnswerIsLostIsSubmittedOnce() {
    provider.always(Reply.DROP);

    assertThatThrownBy(() -> submit(text)).isNotInstanceOf(RepeatBlockedException.class);
    assertThat(catchThrowable(() -> submit(text)) instanceof RepeatBlockedException)
        .isEqualTo(Fork.guarded());
    assertThat(provider.count()).isEqualTo(Fork.guarded() ? 1 : 4);
  }

  @ForkedTest
  void anEmbeddingKeepsItsRetriesAndHoldsNothing() {
    provider.always(Reply.DROP);

    for (int call = 0; call < 2; call++) {
      assertThatThrownBy(() -> index(text)).isNotInstanceOf(RepeatBlockedException.class);
    }
    assertThat(provider.count()).isEqualTo(4);
  }
}
