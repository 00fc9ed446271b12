package dev.holdfire.it.springai;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.holdfire.Incidental;
import dev.holdfire.Mutating;
import dev.holdfire.RepeatBlockedException;
import dev.holdfire.it.harness.Fork;
import dev.holdfire.it.harness.ForkedTest;
import dev.holdfire.it.harness.Reply;
import dev.holdfire.it.harness.ScriptedServer;
import io.github.resilience4j.retry.Retry;
import io.github.resilience4j.retry.RetryConfig;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.List;
import org.springframework.ai.chat.model.ChatModel;
import org.springframework.ai.chat.model.ChatResponse;
import org.springframework.ai.chat.prompt.Prompt;
import org.springframework.ai.document.Document;
import org.springframework.ai.embedding.EmbeddingModel;
import org.springframework.ai.embedding.EmbeddingRequest;
import org.springframework.ai.embedding.EmbeddingResponse;
import org.springframework.ai.tool.ToolCallback;
import org.springframework.ai.tool.function.FunctionToolCallback;

/** Models that Holdfire knows only by their interface. */
class OwnModelsIT implements AutoCloseable {
  private final ScriptedServer server = new ScriptedServer();
  private final HttpClient http = HttpClient.newHttpClient();

  @Override
  public void close() {
    server.close();
  }

  @Mutating
  static void write(String id, @Incidental Runnable body) {
    RetryConfig config = RetryConfig.custom().waitDuration(Duration.ofMillis(1)).build();
    Retry.of("model", config).executeRunnable(body);
  }

  @ForkedTest
  void chatAndEmbeddingKeepTheirRetries() {
    EmbeddingModel embeddings =
        new EmbeddingModel() {
          @Override
          public EmbeddingResponse call(EmbeddingRequest request) {
            throw new IllegalStateException(post("/embed"));
          }

          @Override
          public float[] embed(Document document) {
            return embed(document.getText());
          }
        };
    for (Runnable inference :
        List.<Runnable>of(() -> chat(() -> {}).call("hi"), () -> embeddings.embed("hi"))) {
      assertThat(isHeldAfter(inference)).isFalse();
      assertThat(server.count()).isEqualTo(3);
    }
  }

  @ForkedTest
  void aToolThatTheModelRunsIsNoInference() {
    ToolCallback order =
        FunctionToolCallback.builder("order", () -> post("/orders")).description("Orders").build();

    assertThat(isHeldAfter(() -> chat(() -> order.call("{}")).call("hi"))).isTrue();
    assertThat(server.requests()).filteredOn(sent -> sent.target().equals("/orders")).hasSize(1);
  }

  private boolean isHeldAfter(Runnable failing) {
    server.clear();
    server.always(request -> request.target().equals("/orders") ? Reply.OK : Reply.status(500));
    String id = Fork.unique();
    assertThat(catchThrowable(() -> write(id, failing))).hasMessageContaining("500");
    return catchThrowable(() -> write(id, () -> {})) instanceof RepeatBlockedException;
  }

  private ChatModel chat(Runnable tools) {
    return new ChatModel() {
      @Override
      public ChatResponse call(Prompt prompt) {
        tools.run();
        throw new IllegalStateException(post("/chat"));
      }
    };
  }

  private String post(String path) {
    var request =
        HttpRequest.newBuilder(URI.create(server.url(path))).POST(BodyPublishers.noBody());
    try {
      return "Status " + http.send(request.build(), BodyHandlers.discarding()).statusCode();
    } catch (IOException | InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }
}
