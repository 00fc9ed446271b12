package dev.holdfire.agent.integration.reactive.kotlin;

import dev.holdfire.agent.engine.call.Call;
import dev.holdfire.agent.engine.evidence.Handovers;
import dev.holdfire.agent.engine.frame.Frame;
import dev.holdfire.agent.engine.frame.Frames;
import dev.holdfire.agent.engine.guard.Witness;
import dev.holdfire.agent.integration.concurrent.SuspendedCoroutines;
import dev.holdfire.agent.integration.trace.HandedWork;
import dev.holdfire.agent.integration.trace.Traces;
import java.lang.ref.WeakReference;
import java.util.regex.Pattern;
import kotlin.coroutines.Continuation;
import kotlinx.coroutines.Job;
import kotlinx.coroutines.internal.DispatchedContinuation;
import net.bytebuddy.asm.Advice;

/** What a write hands to other coroutines. To change dispatchers is no such thing. */
final class HandoverAdvice {
  private static final int FRAMES_TO_A_LOCK = 16;

  /** These only carry the bytes of a request that Ktor's engine sends, which is seen itself. */
  private static final Pattern KTORS_OWN = Pattern.compile("io\\.ktor\\.(client|utils\\.io)\\.");

  private HandoverAdvice() {}

  /** A dispatcher also serves as an executor, and then no frames follow the task. */
  private static void dispatched(Runnable task) {
    if (Witness.steps() != null && !task.getClass().getName().startsWith("kotlinx.coroutines.")) {
      Traces.letsGo();
    }
  }

  /** To release a mutex or a semaphore tells the next in line nothing. */
  private static boolean releasesLock() {
    return StackWalker.getInstance()
        .walk(
            frames ->
                frames
                    .limit(FRAMES_TO_A_LOCK)
                    .anyMatch(
                        frame -> frame.getClassName().startsWith("kotlinx.coroutines.sync.")));
  }

  static final class Launches {
    private Launches() {}

    @Advice.OnMethodEnter(inline = false)
    static void enter(@Advice.This Job coroutine, @Advice.Argument(2) Object body) {
      if (Witness.steps() != null && !KTORS_OWN.matcher(body.getClass().getName()).lookingAt()) {
        HandedWork.launched(new Launched(new WeakReference<>(coroutine)));
      }
    }
  }

  /** It holds the coroutine weakly, since that holds the call's frames. */
  private record Launched(WeakReference<Job> coroutine) implements Handovers.Work {
    @Override
    public Handovers.Progress progress() {
      Job job = coroutine.get();
      return job == null || job.isCompleted()
          ? Handovers.Progress.FINISHED
          : Handovers.Progress.RUNNING_ELSEWHERE;
    }
  }

  static final class Dispatches {
    private Dispatches() {}

    @Advice.OnMethodEnter(inline = false)
    static void enter(@Advice.Argument(0) Runnable task) {
      dispatched(task);
    }
  }

  static final class DispatchesInTurn {
    private DispatchesInTurn() {}

    @Advice.OnMethodEnter(inline = false)
    static void enter(@Advice.Argument(1) Runnable task) {
      dispatched(task);
    }
  }

  /** To wake a coroutine that is no part of the call hands that coroutine a message. */
  static final class Wakes {
    private Wakes() {}

    @Advice.OnMethodEnter(inline = false)
    static void enter(@Advice.FieldValue("delegate") Continuation<?> delegate) {
      Call call = Witness.steps() == null ? null : Call.nearestTo(Frames.current());
      if (call == null) {
        return;
      }
      Frame woken =
          SuspendedCoroutines.framesOf(
              delegate instanceof DispatchedContinuation<?> dispatched
                  ? dispatched.continuation
                  : delegate);
      if ((woken == null || !woken.isWithin(call)) && !releasesLock()) {
        Traces.letsGo();
      }
    }
  }
}
