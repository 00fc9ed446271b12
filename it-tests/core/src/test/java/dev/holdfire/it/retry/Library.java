package dev.holdfire.it.retry;

import static java.util.concurrent.CompletableFuture.supplyAsync;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.github.resilience4j.retry.Retry;
import io.github.resilience4j.retry.RetryConfig;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.springframework.retry.support.RetryTemplate;

/** The ways to retry that must all meet one contract. Each retries any exception, at once. */
public enum Library {
  SPRING_RETRY,
  RESILIENCE4J,
  /** Attempts run on a pool, and their stages complete there. */
  RESILIENCE4J_POOLED_STAGE,
  /** Attempts return stages that are already complete. */
  RESILIENCE4J_COMPLETED_STAGE;

  static final ScheduledExecutorService SCHEDULER =
      Executors.newScheduledThreadPool(4, Library::daemon);
  static final ExecutorService POOL = Executors.newCachedThreadPool(Library::daemon);

  /** Returns or throws as the last attempt did. */
  public <T> T retry(int attempts, Supplier<T> work) {
    return switch (this) {
      case SPRING_RETRY -> template(attempts).execute(context -> work.get());
      case RESILIENCE4J -> retryOf(config(attempts)).executeSupplier(work);
      case RESILIENCE4J_POOLED_STAGE ->
          resultOf(
              retryOf(config(attempts))
                  .executeCompletionStage(SCHEDULER, () -> supplyAsync(work, POOL)));
      case RESILIENCE4J_COMPLETED_STAGE ->
          resultOf(
              retryOf(config(attempts))
                  .executeCompletionStage(SCHEDULER, () -> supplyAsync(work, Runnable::run)));
    };
  }

  /** Retries work that is going to fail. */
  public Failure fail(int attempts, Supplier<?> work) {
    AtomicInteger made = new AtomicInteger();
    try {
      Object result =
          retry(
              attempts,
              () -> {
                made.incrementAndGet();
                return work.get();
              });
      throw new AssertionError("Attempt " + made + " returned " + result);
    } catch (RuntimeException e) {
      return new Failure(made.get(), e);
    }
  }

  /** How many attempts a library made, and what its caller got. */
  public record Failure(int attempts, RuntimeException error) {}

  static RetryTemplate template(int attempts) {
    return RetryTemplate.builder().maxAttempts(attempts).noBackoff().build();
  }

  /** Resilience4j 2.0 reads a wait of zero as "give up". */
  static RetryConfig.Builder<Object> config(int attempts) {
    return RetryConfig.custom().maxAttempts(attempts).intervalBiFunction((attempt, result) -> 1L);
  }

  static Retry retryOf(RetryConfig.Builder<?> config) {
    return Retry.of("test", config.build());
  }

  /** Waits for a stage, and throws its error unwrapped. */
  public static <T> T resultOf(CompletionStage<T> stage) {
    try {
      return stage.toCompletableFuture().get(30, SECONDS);
    } catch (ExecutionException e) {
      if (e.getCause() instanceof RuntimeException cause) {
        throw cause;
      }
      throw new AssertionError(e.getCause());
    } catch (InterruptedException | TimeoutException e) {
      throw new AssertionError("The stage never completed", e);
    }
  }

  private static Thread daemon(Runnable work) {
    Thread thread = new Thread(work);
    thread.setDaemon(true);
    return thread;
  }
}
