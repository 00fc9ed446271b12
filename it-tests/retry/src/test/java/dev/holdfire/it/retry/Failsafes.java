package dev.holdfire.it.retry;

import static java.util.concurrent.CompletableFuture.supplyAsync;

import dev.failsafe.ExecutionContext;
import dev.failsafe.Failsafe;
import dev.failsafe.FailsafeExecutor;
import dev.failsafe.RetryPolicy;
import dev.failsafe.RetryPolicyBuilder;
import dev.failsafe.spi.Scheduler;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.function.Function;

/** Failsafe, through the methods that all of version 3 has. */
final class Failsafes {
  static final Scheduler UNFOLLOWED =
      (task, delay, unit) ->
          Library.SCHEDULER.schedule(
              () -> UnfollowedExecutor.INSTANCE.execute(new FutureTask<>(task)), delay, unit);

  private Failsafes() {}

  static RetryPolicyBuilder<Object> policy(int attempts) {
    return RetryPolicy.builder().withMaxAttempts(attempts);
  }

  static FailsafeExecutor<Object> retrying(int attempts) {
    return Failsafe.with(policy(attempts).build());
  }

  /** The form in which each attempt tells Failsafe its result. */
  @SuppressWarnings("FutureReturnValueIgnored") // The execution gets the result.
  static <T> CompletableFuture<T> recorded(
      FailsafeExecutor<Object> failsafe, Function<ExecutionContext<T>, T> work) {
    return failsafe.getAsyncExecution(
        execution ->
            supplyAsync(() -> work.apply(execution), Library.POOL)
                .whenComplete(
                    (value, error) ->
                        execution.record(value, error == null ? null : error.getCause())));
  }
}
