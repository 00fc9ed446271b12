package dev.holdfire.agent.integration.reactive.kotlin;

import dev.holdfire.agent.engine.retry.RetryLoop;
import dev.holdfire.agent.integration.Installed;
import dev.holdfire.agent.integration.retry.resilience4j.Execution;
import io.github.resilience4j.retry.Retry.AsyncContext;
import kotlin.coroutines.Continuation;
import kotlin.jvm.functions.Function1;
import net.bytebuddy.asm.Advice;
import net.bytebuddy.asm.Advice.AssignReturned;
import net.bytebuddy.asm.Advice.AssignReturned.ToArguments.ToArgument;
import net.bytebuddy.implementation.bytecode.assign.Assigner.Typing;
import org.jspecify.annotations.Nullable;

/** Says which loop a context is being asked about. The context's own hooks do the rest. */
final class Resilience4jAdvice {
  /** The loop whose context this thread opens next. */
  private static final ThreadLocal<@Nullable RetryLoop> OPENING = new ThreadLocal<>();

  private Resilience4jAdvice() {}

  static final class Execute {
    private Execute() {}

    /** A resumption has no block. */
    @Advice.OnMethodEnter(inline = false)
    @AssignReturned.ToArguments({
      @ToArgument(value = 1, index = 0, typing = Typing.DYNAMIC),
      @ToArgument(value = 2, index = 1, typing = Typing.DYNAMIC)
    })
    static Object @Nullable [] enter(
        @Advice.Argument(1) @Nullable Function1<Continuation<?>, ?> block,
        @Advice.Argument(2) Continuation<?> caller) {
      if (block == null) {
        return null;
      }
      RetryLoop loop = Installed.engine().retry("resilience4j");
      Function1<Continuation<?>, @Nullable Object> attempts =
          library ->
              new Crossing(library, loop.surroundings()).call(loop.nextAttempt(), block::invoke);
      OPENING.set(loop);
      return new Object[] {attempts, new LoopEnd(caller, loop)};
    }

    @Advice.OnMethodExit(inline = false, onThrowable = Throwable.class)
    static void exit(
        @Advice.Enter Object @Nullable [] replaced, @Advice.Return @Nullable Object returned) {
      if (replaced != null && returned != Coroutines.SUSPENDED) {
        ((LoopEnd) replaced[1]).ended(returned);
      }
    }
  }

  static AsyncContext<?> opened(AsyncContext<?> context, @Nullable Object none) {
    RetryLoop loop = OPENING.get();
    if (loop != null) {
      OPENING.remove();
      Execution.beginSuspending(loop, context);
    }
    return context;
  }

  static long onError(AsyncContext<?> context, Throwable error, @Nullable Object none) {
    return Execution.unlessStopped(context, context.onError(error));
  }

  static long onResult(AsyncContext<Object> context, Object result, @Nullable Object none) {
    return Execution.unlessStopped(context, context.onResult(result));
  }

  /** All collections of a flow share one context. */
  static long onFlowError(AsyncContext<?> context, Throwable error, Object unusedPredicate) {
    RetryLoop loop = FlowRetryAdvice.deciding();
    return loop == null
        ? context.onError(error)
        : Execution.decideFor(loop, context, () -> context.onError(error));
  }

  static long onItem(AsyncContext<Object> context, Object item, Object unusedAction) {
    return Execution.decideOnItem(context, () -> context.onResult(item));
  }
}
