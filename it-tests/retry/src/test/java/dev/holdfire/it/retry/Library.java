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
import reactor.core.publisher.Mono;

/** The ways to retry that must all meet one contract. Each retries any exception, at once. */
public enum Library {
  SPRING_RETRY,
  RESILIENCE4J,
  /** Attempts run on a pool, and their stages complete there. */
  RESILIENCE4J_POOLED_STAGE,
  /** Attempts return stages that are already complete. */
  RESILIENCE4J_COMPLETED_STAGE,
  SPRING_FRAMEWORK,
  FAILSAFE,
  /** Attempts run on a scheduler that no hook follows. */
  FAILSAFE_ASYNC,
  FAILSAFE_STAGE,
  /** Attempts record their own results, from a pool. */
  FAILSAFE_RECORDED,
  SMALLRYE,
  /** Attempts are offloaded to an executor that no hook follows. */
  SMALLRYE_OFFLOADED,
  MICRONAUT,
  MICRONAUT_STAGE,
  MICRONAUT_PUBLISHER;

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
      case SPRING_FRAMEWORK -> SpringFramework.retry(attempts, work);
      case FAILSAFE -> Failsafes.retrying(attempts).get(work::get);
      case FAILSAFE_ASYNC ->
          resultOf(Failsafes.retrying(attempts).with(Failsafes.UNFOLLOWED).getAsync(work::get));
      case FAILSAFE_STAGE ->
          resultOf(
              Failsafes.retrying(attempts).with(POOL).getStageAsync(() -> supplyAsync(work, POOL)));
      case FAILSAFE_RECORDED ->
          resultOf(
              Failsafes.<T>recorded(
                  Failsafes.retrying(attempts).with(POOL), context -> work.get()));
      case SMALLRYE -> Guards.call(Guards.retrying(attempts).build(), work);
      case SMALLRYE_OFFLOADED -> resultOf(Guards.offload(Guards.retrying(attempts), work));
      case MICRONAUT -> MicronautDesk.retrying(attempts).call(work);
      case MICRONAUT_STAGE ->
          resultOf(MicronautDesk.retrying(attempts).stage(() -> supplyAsync(work, POOL)));
      case MICRONAUT_PUBLISHER ->
          resultOf(Mono.from(MicronautDesk.retrying(attempts).publisher(pooled(work))).toFuture());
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

  /** Work may block, which it must not on the few threads where Reactor ends a back-off. */
  private static <T> Mono<T> pooled(Supplier<T> work) {
    return Mono.fromFuture(() -> supplyAsync(work, POOL));
  }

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

  static Thread daemon(Runnable work) {
    Thread thread = new Thread(work);
    thread.setDaemon(true);
    return thread;
  }
}
