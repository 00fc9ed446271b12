package dev.holdfire.it.retry;

import java.time.Duration;
import java.util.function.Supplier;
import org.springframework.core.retry.RetryException;
import org.springframework.core.retry.RetryPolicy;
import org.springframework.core.retry.RetryTemplate;

/** Spring Framework's own template, through the methods that all of version 7 has. */
final class SpringFramework {
  private SpringFramework() {}

  static RetryPolicy.Builder policy(int attempts) {
    return RetryPolicy.builder().maxRetries(attempts - 1L).delay(Duration.ZERO);
  }

  static <T> T retry(int attempts, Supplier<T> work) {
    try {
      return new RetryTemplate(policy(attempts).build()).execute(work::get);
    } catch (RetryException e) {
      if (e.getCause() instanceof RuntimeException cause) {
        throw cause;
      }
      throw new AssertionError(e);
    }
  }
}
