package dev.holdfire.agent.integration.client.service;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class FuturesTest {
  private final List<Object> seen = new ArrayList<>();
  private final CompletableFuture<String> source = new CompletableFuture<>();
  private final CompletableFuture<String> standIn =
      Futures.observed(source, (value, error) -> seen.add("observer"));

  @Test
  void theObserverComesFirstAndTheErrorIsNotWrapped() {
    CompletableFuture<Boolean> dependent = standIn.handle((value, error) -> seen.add(error));
    Exception error = new Exception();
    source.completeExceptionally(error);

    assertThat(dependent).isCompleted();
    assertThat(seen).containsExactly("observer", error);
  }

  @Test
  void cancellingReachesTheSourceAndTheObserver() {
    standIn.cancel(true);

    assertThat(source).isCancelled();
    assertThat(seen).containsExactly("observer");
  }
}
