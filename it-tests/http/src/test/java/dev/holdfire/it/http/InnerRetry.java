package dev.holdfire.it.http;

import io.github.resilience4j.retry.Retry;
import io.github.resilience4j.retry.RetryConfig;
import java.time.Duration;
import java.util.concurrent.Callable;

/** A retry library as a tool's body uses it: three attempts, on any error or bad status. */
final class InnerRetry {
  private InnerRetry() {}

  static int of(Callable<Integer> send) throws Exception {
    RetryConfig config = RetryConfig.custom().maxAttempts(3).waitDuration(Duration.ZERO).build();
    return Retry.of("inner", config)
        .executeCallable(
            () -> {
              int status = send.call();
              if (status >= 400) {
                throw new IllegalStateException("Status " + status);
              }
              return status;
            });
  }
}
