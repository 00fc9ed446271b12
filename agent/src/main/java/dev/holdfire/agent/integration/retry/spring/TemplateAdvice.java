package dev.holdfire.agent.integration.retry.spring;

import dev.holdfire.agent.engine.retry.RetryLoop;
import dev.holdfire.agent.heap.WeakIdentityMap;
import dev.holdfire.agent.integration.Installed;
import java.util.Objects;
import net.bytebuddy.asm.Advice;
import org.jspecify.annotations.Nullable;
import org.springframework.retry.RetryContext;

/** One run of {@code RetryTemplate.doExecute}. */
final class TemplateAdvice {
  /** Marks the context that all callers of a circuit breaker share. */
  private static final String GLOBAL_STATE = "state.global";

  private static final ThreadLocal<@Nullable TemplateAdvice> CURRENT = new ThreadLocal<>();
  private static final WeakIdentityMap<RetryContext, RetryLoop> STATEFUL = new WeakIdentityMap<>();

  private final RetryLoop loop = Installed.engine().retry("spring-retry");
  private final @Nullable TemplateAdvice outer = CURRENT.get();
  private final boolean isStateful;
  private @Nullable RetryContext context;

  private TemplateAdvice(boolean isStateful) {
    this.isStateful = isStateful;
  }

  @Advice.OnMethodEnter(inline = false)
  static void enter(@Advice.Argument(2) @Nullable Object retryState) {
    CURRENT.set(new TemplateAdvice(retryState != null));
  }

  static RetryContext opened(RetryContext context, Object template) {
    TemplateAdvice run = current();
    run.context = context;
    if (run.isStateful && !context.hasAttribute(GLOBAL_STATE)) {
      RetryLoop earlier = STATEFUL.get(context);
      if (earlier != null) {
        run.loop.continueFrom(earlier);
      }
      STATEFUL.put(context, run.loop);
    }
    return context;
  }

  static void attemptBegins(Object template) {
    current().loop.beginAttempt();
  }

  static void attemptReturned(Object template) {
    current().loop.attemptEnded(null);
  }

  static Throwable attemptFailed(Throwable error, Object template) {
    current().loop.attemptEnded(error);
    return error;
  }

  /** Asked before the first attempt, and before and after each back-off. */
  static boolean canRetry(boolean policyAllows, Object template) {
    TemplateAdvice run = current();
    RetryContext context = Objects.requireNonNull(run.context);
    // A stateful circuit breaker makes one attempt for each call, and a veto would open it for
    // good.
    boolean isBreaker = run.isStateful && context.hasAttribute(GLOBAL_STATE);
    if (!policyAllows || context.isExhaustedOnly() || isBreaker) {
      return policyAllows;
    }
    if (run.loop.mayRetry()) {
      return true;
    }
    if (run.isStateful) {
      // The next attempt would be another call, which finds only this context.
      context.setExhaustedOnly();
    }
    return false;
  }

  @Advice.OnMethodExit(inline = false, onThrowable = Throwable.class)
  static void exit() {
    TemplateAdvice run = current();
    CURRENT.set(run.outer);
    run.loop.end();
  }

  private static TemplateAdvice current() {
    return Objects.requireNonNull(CURRENT.get());
  }
}
