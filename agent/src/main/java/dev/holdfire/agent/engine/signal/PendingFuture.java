package dev.holdfire.agent.engine.signal;

import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A future that a tool returned. The caller gets that same object, so it may see the result, and
 * call again, before the callback here has run. Whoever needs the outcome therefore asks first.
 */
public final class PendingFuture extends Pending<CompletionStage<?>> {
  private final BiConsumer<@Nullable Object, @Nullable Throwable> settle;

  /** The action must be harmless when repeated, and must not refer to the future. */
  public PendingFuture(
      CompletionStage<?> future, BiConsumer<@Nullable Object, @Nullable Throwable> settle) {
    super(future);
    this.settle = settle;
  }

  @Override
  public void settleIfDone() {
    CompletionStage<?> future = get();
    if (future != null && mayBeDone(future)) {
      listen();
    }
  }

  /** On a future that is complete, this settles before it returns. */
  @SuppressWarnings("FutureReturnValueIgnored")
  public void listen() {
    CompletionStage<?> future = get();
    if (future != null) {
      future.whenComplete(settle);
    }
  }

  @Override
  protected void collected() {
    settle.accept(null, new CancellationException("The future was collected while incomplete"));
  }

  private static boolean mayBeDone(CompletionStage<?> future) {
    try {
      return !(future instanceof CompletableFuture<?> full) || full.isDone();
    } catch (UnsupportedOperationException minimalStage) {
      return true;
    }
  }
}
