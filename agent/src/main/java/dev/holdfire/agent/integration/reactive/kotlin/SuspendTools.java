package dev.holdfire.agent.integration.reactive.kotlin;

import dev.holdfire.agent.engine.call.Call;
import dev.holdfire.agent.engine.call.Entered;
import dev.holdfire.agent.engine.frame.Frame;
import dev.holdfire.agent.engine.frame.Frames;
import dev.holdfire.agent.engine.guard.Guard;
import dev.holdfire.agent.engine.tool.ToolMethod;
import dev.holdfire.agent.heap.Classes;
import dev.holdfire.agent.weave.hook.SuspendFunctions;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.time.Duration;
import java.util.Arrays;
import java.util.Objects;
import java.util.Optional;
import kotlin.ResultKt;
import kotlin.Unit;
import kotlin.coroutines.Continuation;
import kotlin.coroutines.EmptyCoroutineContext;
import kotlin.coroutines.intrinsics.IntrinsicsKt;
import kotlin.coroutines.jvm.internal.ContinuationImpl;
import kotlinx.coroutines.BuildersKt;
import kotlinx.coroutines.TimeoutKt;
import org.jspecify.annotations.Nullable;

/** Tells a new call of a suspend function from a resumption, which enters the same method. */
public enum SuspendTools implements SuspendFunctions {
  INSTANCE;

  /** A probe blocks its caller's thread, which may be the very one that it needs. */
  private static final Duration PROBE_LIMIT = Duration.ofSeconds(30);

  private static final ClassValue<Optional<Field>> LABELS =
      new ClassValue<>() {
        @Override
        protected Optional<Field> computeValue(Class<?> continuation) {
          return Optional.ofNullable(Classes.field(continuation, "label"));
        }
      };

  @Override
  public @Nullable Object enter(
      Guard guard, ToolMethod method, @Nullable Object receiver, @Nullable Object[] arguments) {
    int last = arguments.length - 1;
    if (!(arguments[last] instanceof Continuation<?> caller) || isResuming(caller)) {
      return null;
    }
    Frame outside = Frames.capture();
    Object before = Coroutines.mark();
    Entered entered = guard.enter(method, receiver, Arrays.copyOf(arguments, last));
    if (entered instanceof Entered.Answer replay) {
      return new Entered.Answer(replay(method, replay.value(), caller));
    }
    if (!(entered instanceof Call call)) {
      return null;
    }
    SuspendCall running = new SuspendCall(guard, call, caller, outside, before);
    arguments[last] = running;
    return running;
  }

  @Override
  public @Nullable Object await(
      Method function, @Nullable Object receiver, @Nullable Object[] arguments)
      throws InterruptedException {
    return Blocking.await(function, receiver, arguments);
  }

  /** A state machine sets the sign bit of its label just before it enters its function again. */
  private static boolean isResuming(Continuation<?> continuation) {
    Field label =
        continuation instanceof ContinuationImpl
            ? LABELS.get(continuation.getClass()).orElse(null)
            : null;
    return label != null && Classes.read(label, continuation) instanceof Integer at && at < 0;
  }

  @SuppressWarnings("unchecked")
  private static @Nullable Object replay(
      ToolMethod method, @Nullable Object stored, Continuation<?> caller) {
    if (method.resultType() == Unit.class) {
      return Unit.INSTANCE;
    }
    // A caller may expect a value class unboxed as a return value, but always boxed as it resumes.
    if (stored != null && stored.getClass().isAnnotationPresent(kotlin.jvm.JvmInline.class)) {
      IntrinsicsKt.intercepted((Continuation<Object>) caller).resumeWith(stored);
      return Coroutines.SUSPENDED;
    }
    return stored;
  }

  /** It alone needs kotlinx.coroutines. */
  private static final class Blocking {
    private Blocking() {}

    static @Nullable Object await(
        Method function, @Nullable Object receiver, @Nullable Object[] arguments)
        throws InterruptedException {
      return BuildersKt.runBlocking(
          EmptyCoroutineContext.INSTANCE,
          (blocking, done) ->
              TimeoutKt.withTimeout(
                  PROBE_LIMIT.toMillis(),
                  (limited, caller) -> call(function, receiver, arguments, caller),
                  done));
    }

    private static @Nullable Object call(
        Method function,
        @Nullable Object receiver,
        @Nullable Object[] arguments,
        Continuation<?> caller) {
      @Nullable Object[] all = Arrays.copyOf(arguments, arguments.length + 1);
      all[arguments.length] = new Crossing(caller, Frames.current());
      try {
        return function.invoke(receiver, all);
      } catch (ReflectiveOperationException failed) {
        return Coroutines.unwrap(
            ResultKt.createFailure(Objects.requireNonNullElse(failed.getCause(), failed)));
      }
    }
  }
}
