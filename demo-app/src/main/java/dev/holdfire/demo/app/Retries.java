package dev.holdfire.demo.app;

import io.github.resilience4j.retry.Retry;
import io.github.resilience4j.retry.RetryConfig;
import java.time.Duration;
import org.springframework.retry.support.RetryTemplate;

/** Retries an assistant's failed requests. Neither library is told which tools write. */
public final class Retries {
  private static final Duration BACK_OFF = Duration.ofMillis(20);

  private Retries() {}

  public static Assistant withSpringRetry(int maxAttempts, Assistant assistant) {
    RetryTemplate retry =
        RetryTemplate.builder().maxAttempts(maxAttempts).fixedBackoff(BACK_OFF).build();
    return request -> retry.execute(context -> assistant.chat(request));
  }

  public static Assistant withResilience4j(int maxAttempts, Assistant assistant) {
    RetryConfig config =
        RetryConfig.custom().maxAttempts(maxAttempts).waitDuration(BACK_OFF).build();
    Retry retry = Retry.of("assistant", config);
    return request -> retry.executeSupplier(() -> assistant.chat(request));
  }
}
