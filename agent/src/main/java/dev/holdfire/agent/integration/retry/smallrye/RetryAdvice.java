package dev.holdfire.agent.integration.retry.smallrye;

import dev.holdfire.agent.engine.frame.Frames;
import dev.holdfire.agent.engine.retry.RetryLoop;
import dev.holdfire.agent.integration.Installed;
import io.smallrye.faulttolerance.core.Completer;
import io.smallrye.faulttolerance.core.FaultToleranceContext;
import io.smallrye.faulttolerance.core.FaultToleranceStrategy;
import io.smallrye.faulttolerance.core.Future;
import io.smallrye.faulttolerance.core.stopwatch.RunningStopwatch;
import io.smallrye.faulttolerance.core.timeout.TimeoutEvents;
import java.util.function.BiConsumer;
import net.bytebuddy.asm.Advice;
import net.bytebuddy.asm.Advice.AssignReturned.ToArguments.ToArgument;
import org.jspecify.annotations.Nullable;

/** One invocation of the retry strategy. It is kept in the invocation's context. */
final class RetryAdvice {
  /** The strategy's decisions are not told which invocation they are for. */
  private static final ThreadLocal<@Nullable RetryAdvice> DECIDING = new ThreadLocal<>();

  private final RetryLoop loop = Installed.engine().retry("smallrye-fault-tolerance");
  private volatile long attemptsLeft;
  private volatile boolean hasFailed;

  private RetryAdvice(long maxRetries) {
    attemptsLeft = maxRetries == Long.MAX_VALUE ? maxRetries : maxRetries + 1;
  }

  static Future<Object> applyInner(
      FaultToleranceStrategy<Object> inner,
      FaultToleranceContext<Object> context,
      Object strategy) {
    RetryAdvice retry = context.get(RetryAdvice.class);
    return retry == null ? inner.apply(context) : retry.attempt(inner, context);
  }

  /**
   * Stops the retry of an error. On its last attempt the library gives up by itself, and must
   * report that as ever. A result is left to {@link Time}, since an expected one would be a
   * success.
   */
  static boolean isFinal(boolean saysTheDecision, Object strategy) {
    RetryAdvice retry = DECIDING.get();
    return saysTheDecision
        || (retry != null && retry.hasFailed && retry.attemptsLeft > 0 && !retry.loop.mayRetry());
  }

  @SuppressWarnings("NonAtomicVolatileUpdate") // Attempts begin one after another.
  private Future<Object> attempt(
      FaultToleranceStrategy<Object> inner, FaultToleranceContext<Object> context) {
    attemptsLeft--;
    Future<Object> outcome;
    try {
      outcome = Frames.call(loop.nextAttempt(), () -> inner.apply(context));
    } catch (Throwable error) {
      outcome = Future.ofError(error);
    }
    return new Outcome(this, outcome);
  }

  private void decide(BiConsumer<Object, Throwable> library, Object value, Throwable error) {
    hasFailed = error != null;
    loop.attemptEnded(error);
    RetryAdvice outer = DECIDING.get();
    DECIDING.set(this);
    try {
      Frames.run(loop.surroundings(), () -> library.accept(value, error));
    } finally {
      DECIDING.set(outer);
    }
  }

  /** An attempt's future, whose callback is the library's decision. */
  private record Outcome(RetryAdvice retry, Future<Object> future) implements Future<Object> {
    @Override
    public void then(BiConsumer<Object, Throwable> callback) {
      future.then((value, error) -> retry.decide(callback, value, error));
    }

    @Override
    public void thenComplete(Completer<Object> completer) {
      future.thenComplete(completer);
    }

    @Override
    public boolean isComplete() {
      return future.isComplete();
    }

    @Override
    public boolean isCancelled() {
      return future.isCancelled();
    }

    @Override
    public Object awaitBlocking() throws Throwable {
      return future.awaitBlocking();
    }

    @Override
    public void cancel() {
      future.cancel();
    }
  }

  /**
   * The library looks at its stopwatch before and after each back-off. A stop there says that the
   * time is up, so the library gives up in its own way: with the last error, or one of its own.
   */
  static final class Time {
    private Time() {}

    @Advice.OnMethodEnter(inline = false)
    @Advice.AssignReturned.ToArguments(@ToArgument(1))
    static RunningStopwatch enter(
        @Advice.Argument(0) FaultToleranceContext<Object> context,
        @Advice.Argument(1) RunningStopwatch stopwatch) {
      RetryAdvice retry = context.get(RetryAdvice.class);
      return retry == null
          ? stopwatch
          : () -> retry.loop.mayRetry() ? stopwatch.elapsedTimeInMillis() : Long.MAX_VALUE;
    }
  }

  static final class Loop {
    private Loop() {}

    @Advice.OnMethodEnter(inline = false)
    static Object enter(
        @Advice.Argument(0) FaultToleranceContext<Object> context,
        @Advice.FieldValue("maxRetries") long maxRetries) {
      RetryAdvice retry = new RetryAdvice(maxRetries);
      context.set(RetryAdvice.class, retry);
      // A blocking attempt is only interrupted, and may carry on regardless.
      context.registerEventHandler(
          TimeoutEvents.Finished.class,
          event -> {
            if (event.timedOut) {
              retry.loop.abandonAttempt();
            }
          });
      return retry;
    }

    @Advice.OnMethodExit(inline = false)
    @Advice.AssignReturned.ToReturned
    static Future<Object> exit(@Advice.Enter Object retry, @Advice.Return Future<Object> retried) {
      RetryLoop loop = ((RetryAdvice) retry).loop;
      Completer<Object> ended = Completer.create();
      ended.onCancel(retried::cancel);
      retried.then(
          (value, error) -> {
            loop.end();
            Frames.run(loop.surroundings(), () -> complete(ended, value, error));
          });
      return ended.future();
    }

    private static void complete(
        Completer<Object> completer, Object value, @Nullable Throwable error) {
      if (error == null) {
        completer.complete(value);
      } else {
        completer.completeWithError(error);
      }
    }
  }
}
