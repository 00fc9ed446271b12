package dev.holdfire.agent.integration.client.service;

import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Lets an integration learn how a request ended before the tool does. */
public final class Futures {
  private Futures() {}

  /**
   * A stand-in for the source, which completes alike once the observer has run. Unlike a dependent
   * stage, it wraps no error, and failing or cancelling it does the same to the source.
   */
  @SuppressWarnings("FutureReturnValueIgnored")
  public static <T> CompletableFuture<T> observed(
      CompletableFuture<T> source, BiConsumer<@Nullable T, @Nullable Throwable> observer) {
    CompletableFuture<T> standIn = new CompletableFuture<>();
    source.whenComplete(
        (value, error) -> {
          try {
            observer.accept(value, error);
          } finally {
            if (error == null) {
              standIn.complete(value);
            } else {
              standIn.completeExceptionally(error);
            }
          }
        });
    standIn.whenComplete(
        (value, error) -> {
          if (error != null) {
            source.completeExceptionally(error);
          }
        });
    return standIn;
  }
}
