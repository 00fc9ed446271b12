package dev.holdfire.agent.integration.retry.resilience4j;

import dev.holdfire.agent.engine.RetryLoop;
import dev.holdfire.agent.integration.Installed;
import org.jspecify.annotations.Nullable;

/** One decorated call. Public, because the advice that shares it is in another class loader. */
public final class Execution {
  public final RetryLoop loop = Installed.engine().retry("resilience4j");
  private volatile boolean hasAttemptsLeft;

  public void attemptEnded(@Nullable Throwable error, int earlierAttempts, int maxAttempts) {
    hasAttemptsLeft = earlierAttempts + 1 < maxAttempts;
    loop.attemptEnded(error);
  }

  /** On its last attempt the library gives up by itself, and must report that as ever. */
  public boolean isRetryable(boolean saysThePredicate) {
    return saysThePredicate && (!hasAttemptsLeft || loop.mayRetry());
  }
}
