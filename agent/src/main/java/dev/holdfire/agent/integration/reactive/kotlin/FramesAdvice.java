package dev.holdfire.agent.integration.reactive.kotlin;

import dev.holdfire.agent.engine.frame.Frame;
import dev.holdfire.agent.engine.frame.Frames;
import dev.holdfire.agent.heap.Classes;
import dev.holdfire.agent.integration.concurrent.SuspendedCoroutines;
import java.lang.reflect.Field;
import java.util.Objects;
import kotlin.coroutines.Continuation;
import kotlin.coroutines.jvm.internal.ContinuationImpl;
import net.bytebuddy.asm.Advice;
import org.jspecify.annotations.Nullable;

/** Where a coroutine leaves a thread, and where it gets one. */
final class FramesAdvice {
  private static final Field INTERCEPTED =
      Objects.requireNonNull(Classes.field(ContinuationImpl.class, "intercepted"));

  private FramesAdvice() {}

  /** A continuation is intercepted before anybody can resume it, and before its first start. */
  static final class Suspends {
    private Suspends() {}

    @Advice.OnMethodEnter(inline = false)
    static void enter(@Advice.This Object continuation) {
      SuspendedCoroutines.suspends(continuation);
    }
  }

  static final class Resumes {
    private Resumes() {}

    @Advice.OnMethodEnter(inline = false)
    static @Nullable Object enter(@Advice.This Object resumed) {
      if (!(resumed instanceof ContinuationImpl continuation)) {
        // A sequence runs in the frames of whoever iterates it.
        return null;
      }
      Frame frame = SuspendedCoroutines.framesOf(continuation);
      // One that was never intercepted is returned to, by a function that it has called.
      return frame == null
              && Frames.current() != null
              && Classes.read(INTERCEPTED, continuation) == null
          ? Coroutines.mark()
          : Coroutines.enter(frame, continuation);
    }

    @Advice.OnMethodExit(inline = false, onThrowable = Throwable.class)
    static void exit(@Advice.Enter @Nullable Object entered) {
      Coroutines.leave(entered);
    }
  }

  /** The caller of {@code withContext} or {@code coroutineScope} suspends without interception. */
  static final class ScopeBegins {
    private ScopeBegins() {}

    @Advice.OnMethodExit(inline = false)
    static void exit(@Advice.FieldValue("uCont") Continuation<?> caller) {
      SuspendedCoroutines.suspends(caller);
    }
  }

  /** Whichever child ends last resumes that caller, which must not get the child's frames. */
  static final class ScopeEnds {
    private ScopeEnds() {}

    @Advice.OnMethodEnter(inline = false)
    static Object enter(@Advice.FieldValue("uCont") Continuation<?> caller) {
      return Coroutines.enter(SuspendedCoroutines.framesOf(caller), caller);
    }

    @Advice.OnMethodExit(inline = false, onThrowable = Throwable.class)
    static void exit(@Advice.Enter @Nullable Object entered) {
      Coroutines.leave(entered);
    }
  }

  /** A collector that had suspended returns to the flow's body, in the frames of the emission. */
  static final class Emitted {
    private Emitted() {}

    @Advice.OnMethodEnter(inline = false)
    static void enter(@Advice.This ContinuationImpl collector) {
      Object emitter = collector.getCallerFrame();
      if (emitter != null) {
        SuspendedCoroutines.suspends(emitter);
      }
    }
  }

  /** A coroutine that starts undispatched must not leave a scope that it opens to its starter. */
  static final class Starts {
    private Starts() {}

    @Advice.OnMethodEnter(inline = false)
    static Object enter() {
      return Coroutines.mark();
    }

    @Advice.OnMethodExit(inline = false, onThrowable = Throwable.class)
    static void exit(@Advice.Enter @Nullable Object entered) {
      Coroutines.leave(entered);
    }
  }

  /** The thread behind {@code delay} serves everybody, whoever has started it. */
  static final class Timer {
    private Timer() {}

    @Advice.OnMethodEnter(inline = false)
    static void enter() {
      Frames.resume(null);
    }
  }
}
