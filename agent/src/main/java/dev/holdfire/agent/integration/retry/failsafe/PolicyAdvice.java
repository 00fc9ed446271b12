package dev.holdfire.agent.integration.retry.failsafe;

import dev.failsafe.ExecutionContext;
import dev.failsafe.RetryPolicyConfig;
import dev.failsafe.event.EventListener;
import dev.failsafe.event.ExecutionCompletedEvent;
import dev.failsafe.spi.AsyncExecutionInternal;
import dev.failsafe.spi.ExecutionResult;
import dev.holdfire.agent.engine.frame.Frame;
import dev.holdfire.agent.engine.frame.Frames;
import dev.holdfire.agent.engine.retry.RetryLoop;
import dev.holdfire.agent.heap.Classes;
import dev.holdfire.agent.heap.WeakIdentityMap;
import dev.holdfire.agent.integration.Installed;
import java.lang.reflect.Field;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import net.bytebuddy.asm.Advice;
import net.bytebuddy.asm.Advice.AssignReturned.ToArguments.ToArgument;
import org.jspecify.annotations.Nullable;

/**
 * One policy of one execution. Its functions take Failsafe's execution, and give a result or, if
 * asynchronous, a future of one.
 */
final class PolicyAdvice {
  private static final WeakIdentityMap<Object, RetryLoop> BY_EXECUTOR = new WeakIdentityMap<>();

  /** Renamed, with its getter, in the course of 3.x. */
  private static final Field ERROR =
      Objects.requireNonNull(Classes.field(ExecutionResult.class, "exception", "failure"));

  private final Object executor;
  private volatile @Nullable Frame attempt;

  @SuppressWarnings("FutureReturnValueIgnored")
  private PolicyAdvice(Object executor, @Nullable Object future) {
    this.executor = executor;
    // A cancelled execution gives its policies no result.
    if (future instanceof CompletableFuture<?> whole) {
      whole.whenComplete((value, error) -> end());
    }
  }

  private Object loop(Function<Object, Object> policy, Object execution) {
    if (!isRecorded(execution)) {
      BY_EXECUTOR.put(executor, Installed.engine().retry("failsafe"));
    }
    try {
      return onResult(policy.apply(execution), result -> end());
    } catch (RuntimeException | Error fault) {
      end();
      throw fault;
    }
  }

  private Object attempt(Function<Object, Object> inner, Object execution) {
    RetryLoop loop = BY_EXECUTOR.get(executor);
    if (loop == null) {
      return inner.apply(execution);
    }
    if (!isRecorded(execution)) {
      attempt = loop.nextAttempt();
    }
    return onResult(
        Frames.call(attempt, () -> inner.apply(execution)),
        result -> loop.attemptEnded(errorOf(result)));
  }

  private void end() {
    RetryLoop loop = BY_EXECUTOR.remove(executor);
    if (loop != null) {
      loop.end();
    }
  }

  /** An {@code AsyncExecution} passes each function twice: to begin, and with what it recorded. */
  private static boolean isRecorded(Object execution) {
    return execution instanceof AsyncExecutionInternal<?> async && async.isRecorded();
  }

  /** A future of null stands for a result that is still to be recorded. */
  @SuppressWarnings("FutureReturnValueIgnored") // Failsafe gets it, as the outcome.
  private static Object onResult(Object outcome, Consumer<ExecutionResult<?>> action) {
    if (outcome instanceof CompletableFuture<?> future) {
      return future.whenComplete(
          (result, fault) -> {
            if (result != null) {
              action.accept((ExecutionResult<?>) result);
            }
          });
    }
    action.accept((ExecutionResult<?>) outcome);
    return outcome;
  }

  private static @Nullable Throwable errorOf(ExecutionResult<?> result) {
    return (Throwable) Classes.read(ERROR, result);
  }

  private record Attempts(PolicyAdvice policy, Function<Object, Object> inner)
      implements Function<Object, Object> {
    @Override
    public Object apply(Object execution) {
      return policy.attempt(inner, execution);
    }
  }

  static final class ComposeRetry {
    private ComposeRetry() {}

    @Advice.OnMethodEnter(inline = false)
    @Advice.AssignReturned.ToArguments(@ToArgument(0))
    static Function<Object, Object> enter(
        @Advice.This Object executor,
        @Advice.Argument(0) Function<Object, Object> inner,
        @Advice.Argument(value = 2, optional = true) @Nullable Object future) {
      return new Attempts(new PolicyAdvice(executor, future), inner);
    }

    @Advice.OnMethodExit(inline = false)
    @Advice.AssignReturned.ToReturned
    static Function<Object, Object> exit(
        @Advice.Enter Function<Object, Object> attempts,
        @Advice.Return Function<Object, Object> retrying) {
      return attempts instanceof Attempts wrapped
          ? execution -> wrapped.policy.loop(retrying, execution)
          : retrying;
    }
  }

  /**
   * Inside a retry, what a timeout watches is an attempt of its own. Abandoning the retry's whole
   * attempt would also refuse the writes of a fallback between the two policies.
   */
  static final class ComposeTimeout {
    private ComposeTimeout() {}

    @Advice.OnMethodEnter(inline = false)
    @Advice.AssignReturned.ToArguments(@ToArgument(0))
    static Function<Object, Object> enter(
        @Advice.This Object executor,
        @Advice.Argument(0) Function<Object, Object> inner,
        @Advice.Argument(value = 2, optional = true) @Nullable Object future) {
      PolicyAdvice timeout = new PolicyAdvice(executor, future);
      Attempts timed = new Attempts(timeout, inner);
      return execution ->
          RetryLoop.current() != null ? timeout.loop(timed, execution) : inner.apply(execution);
    }
  }

  /**
   * Runs in the timeout's task, which has the frames that were around the timeout. So it finds what
   * is directly inside, and spares a later attempt that has begun meanwhile.
   */
  static final class TimedOut {
    private TimedOut() {}

    @Advice.OnMethodEnter(inline = false)
    static void enter(@Advice.FieldValue("policyExecutors") List<?> executors) {
      for (Object executor : executors) {
        RetryLoop loop = BY_EXECUTOR.get(executor);
        if (loop != null && loop.isBesideThisThread()) {
          loop.abandonAttempt();
        }
      }
    }
  }

  /** A stop is an abort. An error that the policy does not handle would count as its success. */
  static final class Decide {
    private Decide() {}

    @Advice.OnMethodExit(inline = false)
    @Advice.AssignReturned.ToReturned
    static ExecutionResult<Object> exit(
        @Advice.This Object executor,
        @Advice.FieldValue("config") RetryPolicyConfig<Object> config,
        @Advice.Argument(0) ExecutionContext<Object> context,
        @Advice.Return ExecutionResult<Object> result) {
      RetryLoop loop = BY_EXECUTOR.get(executor);
      if (loop == null
          || result.isComplete()
          || loop.mayRetryAfter(Duration.ofNanos(result.getDelay()))) {
        return result;
      }
      tell(
          config.getAbortListener(),
          new ExecutionCompletedEvent<>(result.getResult(), errorOf(result), context));
      return result.with(result.getDelay(), true, false);
    }

    private static <E> void tell(@Nullable EventListener<E> listener, E event) {
      if (listener != null) {
        listener.acceptUnchecked(event);
      }
    }
  }
}
