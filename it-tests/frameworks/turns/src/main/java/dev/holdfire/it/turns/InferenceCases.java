package dev.holdfire.it.turns;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.Mutating;
import dev.holdfire.it.harness.FarSide;
import dev.holdfire.it.harness.Fork;
import dev.holdfire.it.harness.ForkedTest;
import dev.holdfire.it.harness.Reply;
import dev.holdfire.it.harness.ScriptedServer;
import io.github.resilience4j.retry.Retry;
import io.github.resilience4j.retry.RetryConfig;
import java.time.Duration;

/** A write that asks a model first, through a real client whose first request fails. */
public abstract class InferenceCases implements AutoCloseable {
  private final ScriptedServer model = new ScriptedServer();
  private final FarSide tickets = new FarSide();

  /** The client may retry by itself. */
  protected abstract String ask(String baseUrl);

  @Mutating(dedupe = "1h")
  String summarize(String title) {
    Retry retry =
        Retry.of("model", RetryConfig.custom().waitDuration(Duration.ofMillis(1)).build());
    return tickets.send(retry.executeSupplier(() -> ask(model.url("/v1"))));
  }

  @Override
  public void close() {
    model.close();
  }

  @ForkedTest
  void inferenceKeepsItsRetriesAndLeavesNoDoubt() {
    model.next(Reply.status(500));
    model.always(
        Reply.OK
            .header("Content-Type", "application/json")
            .body(
                "{'id':'1','object':'chat.completion','created':1,'model':'m','choices':[{'index':0,'finish_reason':'stop','message':{'role':'assistant','content':'short'}}]}"
                    .replace('\'', '"')));
    String title = Fork.unique();
    assertThat(summarize(title)).isEqualTo("#1");
    assertThat(summarize(title)).isEqualTo("#1");
    assertThat(model.count()).isEqualTo(2);
    assertThat(tickets.requests()).containsExactly("short");
  }
}
