package dev.holdfire.agent.integration.reactive.kotlin;

import dev.holdfire.agent.engine.frame.Frame;
import dev.holdfire.agent.integration.concurrent.SuspendedCoroutines;
import java.util.function.Function;
import kotlin.ResultKt;
import kotlin.coroutines.Continuation;
import kotlin.coroutines.jvm.internal.ContinuationImpl;
import org.jspecify.annotations.Nullable;

/**
 * The continuation of suspending code that runs in other frames than its caller. It is one of
 * Kotlin's own kind, so that a tail call still finds the caller's dispatcher through it.
 */
class Crossing extends ContinuationImpl {
  private static final long serialVersionUID = 1;

  private final transient @Nullable Frame outside;

  /** The caller goes on in the frame {@code outside}. */
  @SuppressWarnings("unchecked") // It passes on what the caller would have got.
  Crossing(Continuation<?> caller, @Nullable Frame outside) {
    super((Continuation<Object>) caller);
    this.outside = outside;
  }

  /** Calls the code with this continuation, and returns or throws as a suspend function does. */
  final @Nullable Object call(@Nullable Frame inside, Function<Crossing, @Nullable Object> code) {
    Object outcome = start(inside, code);
    return outcome == Coroutines.SUSPENDED ? outcome : Coroutines.unwrap(ended(outcome));
  }

  /** The same, but an outcome that comes without suspending is only returned, a failure too. */
  final @Nullable Object start(@Nullable Frame inside, Function<Crossing, @Nullable Object> code) {
    Object entered = Coroutines.enter(inside, this);
    try {
      return code.apply(this);
    } catch (Throwable error) {
      return ResultKt.createFailure(error);
    } finally {
      Coroutines.leave(entered);
    }
  }

  /** The code has ended with a value or a failure. Returns the one that the caller gets. */
  @Nullable Object ended(@Nullable Object outcome) {
    return outcome;
  }

  @Override
  protected final @Nullable Object invokeSuspend(@Nullable Object outcome) {
    if (SuspendedCoroutines.areFollowed()) {
      Object unused = Coroutines.enter(outside, this);
    }
    return Coroutines.unwrap(ended(outcome));
  }
}
