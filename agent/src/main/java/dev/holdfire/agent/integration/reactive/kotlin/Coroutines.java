package dev.holdfire.agent.integration.reactive.kotlin;

import dev.holdfire.agent.engine.frame.Frame;
import dev.holdfire.agent.engine.frame.Frames;
import dev.holdfire.agent.engine.frame.ThreadState;
import dev.holdfire.agent.heap.Classes;
import kotlin.ResultKt;
import kotlin.coroutines.Continuation;
import kotlin.coroutines.CoroutineContext;
import kotlin.coroutines.intrinsics.IntrinsicsKt;
import org.jspecify.annotations.Nullable;

/** Gives a thread a coroutine's frames, and takes them back. */
final class Coroutines {
  static final Object SUSPENDED = IntrinsicsKt.getCOROUTINE_SUSPENDED();

  private static final String SETS_THREAD_LOCAL = "kotlinx.coroutines.ThreadContextElement";

  private Coroutines() {}

  /** Returns what {@link #leave} takes to bring the thread's present frames back. */
  static Object mark() {
    ThreadState here = ThreadState.current();
    return token(here.top(), here);
  }

  /** Makes a frame, or none, this thread's, and returns what {@link #leave} takes. */
  static Object enter(@Nullable Frame frame, Continuation<?> coroutine) {
    ThreadState here = ThreadState.current();
    // The user or tenant that MDCContext and the like have put on the thread is no leftover.
    boolean trustsThread =
        frame != null && frame.caller().isFromThread() && setsThreadLocals(coroutine.getContext());
    return token(trustsThread ? here.swap(frame) : Frames.resume(frame, here), here);
  }

  static void leave(@Nullable Object entered) {
    if (entered instanceof ThreadState here) {
      here.leaveCoroutine(null);
    } else if (entered instanceof Frame displaced) {
      ThreadState.current().leaveCoroutine(displaced);
    }
  }

  /** Returns a value, and throws a failure, as Kotlin passes them to a continuation. */
  static @Nullable Object unwrap(@Nullable Object outcome) {
    ResultKt.throwOnFailure(outcome);
    return outcome;
  }

  static @Nullable Throwable errorOf(@Nullable Object outcome) {
    return outcome instanceof kotlin.Result.Failure failure ? failure.exception : null;
  }

  /** Where no frame is displaced, the thread's state spares {@link #leave} its look-up. */
  private static Object token(@Nullable Frame displaced, ThreadState here) {
    return displaced == null ? here : displaced;
  }

  private static boolean setsThreadLocals(CoroutineContext context) {
    return context.fold(
        false,
        (found, element) ->
            found || Classes.supertype(element.getClass(), SETS_THREAD_LOCAL) != null);
  }
}
