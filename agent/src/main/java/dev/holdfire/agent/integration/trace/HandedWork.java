package dev.holdfire.agent.integration.trace;

import dev.holdfire.agent.engine.call.Call;
import dev.holdfire.agent.engine.evidence.Handovers;
import dev.holdfire.agent.engine.evidence.Handovers.Progress;
import dev.holdfire.agent.engine.evidence.Steps;
import dev.holdfire.agent.engine.frame.Frame;
import dev.holdfire.agent.engine.frame.Frames;
import dev.holdfire.agent.engine.guard.Witness;
import dev.holdfire.agent.heap.Classes;
import java.lang.ref.WeakReference;
import java.util.concurrent.FutureTask;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Follows the tasks and threads to which a write hands work. The hooks on threads call it. */
public final class HandedWork {
  private static final boolean IS_ON = !TraceIntegrations.isDropped("threads");

  private HandedWork() {}

  /** The task will run in this thread's frames. */
  public static void submitted(Object task) {
    if (IS_ON && Traces.watchedSteps() != null) {
      follow(owner -> new HandedTask(task, owner));
    }
  }

  /** Its function tells whose it is, which is far cheaper than a look at the stack. */
  public static void stageAdded(Object stage) {
    Steps steps = IS_ON ? Traces.watchedSteps() : null;
    if (steps != null) {
      steps.handedOver(new HandedTask(stage, null));
    }
  }

  /** The thread will run in this thread's frames. */
  public static void threadStarts(Thread thread) {
    if (IS_ON && Traces.watchedSteps() != null) {
      WeakReference<Thread> started = new WeakReference<>(thread);
      follow(owner -> () -> progressOf(started.get()));
    }
  }

  /** Work that its library follows, such as a coroutine, will run in this thread's frames. */
  public static void launched(Handovers.Work work) {
    if (IS_ON) {
      Traces.report(steps -> steps.handedOver(work));
    }
  }

  /** A thread without frames starts. A client's is idle until the client hands it something. */
  public static void workerStarts() {
    if (IS_ON) {
      Traces.report(
          steps -> {
            Owner owner = Owners.ofAction();
            if (owner.kind() != Owner.Kind.CLIENT) {
              Traces.chargeTo(owner, steps);
            }
          });
    }
  }

  /** Only a reactive timer gives its ticks in this thread's frames. */
  public static void periodic(Object task) {
    if (IS_ON) {
      Traces.report(
          steps -> {
            Owner owner = Owners.ofAction();
            if (owner.kind() == Owner.Kind.PIPELINE && task instanceof FutureTask<?> timer) {
              WeakReference<FutureTask<?>> ticking = new WeakReference<>(timer);
              steps.handedOver(() -> progressOfTimer(ticking.get()));
            } else {
              Traces.chargeTo(owner, steps);
            }
          });
    }
  }

  /**
   * This thread is about to fire a stage under the stage's own frames. To complete another caller's
   * future hands that caller a message, unless it is the future that the tool has returned.
   */
  public static void firesStageOf(@Nullable Frame adder) {
    Call call = IS_ON ? Call.nearestTo(Frames.current()) : null;
    if (call != null && !call.isWaiting() && (adder == null || !adder.isWithin(call))) {
      Traces.letsGo();
    }
  }

  /** This thread has taken on the task's frames. */
  public static void taskBegins(@Nullable Object task) {
    Steps steps = Witness.steps();
    if (steps != null && task != null && !steps.hasTrace()) {
      // Under the lock, as one task object may be given to several threads at once.
      steps.handovers().find(work -> work instanceof HandedTask handed && handed.begin(task));
    }
  }

  /** This thread still has the task's frames. A stage that is not spent will be tried again. */
  public static void taskLeft(Object task, boolean isSpent) {
    leave(task, isSpent);
  }

  public static void workerIdles() {
    leave(null, true);
  }

  private static void leave(@Nullable Object task, boolean isSpent) {
    Steps steps = Witness.steps();
    if (steps != null
        && steps.handovers().find(work -> work instanceof HandedTask own && own.runsHere(task))
            instanceof HandedTask handed) {
      if (isSpent) {
        steps.handovers().finished(handed);
      } else {
        handed.waitAgain();
      }
    }
  }

  private static void follow(Function<Owner, Handovers.Work> work) {
    Traces.report(
        steps -> {
          Owner owner = Owners.ofAction();
          switch (owner.kind()) {
            case APPLICATION, PIPELINE -> steps.handedOver(work.apply(owner));
            default -> Traces.chargeTo(owner, steps);
          }
        });
  }

  private static Progress progressOfTimer(@Nullable FutureTask<?> timer) {
    if (timer != null && !timer.isCancelled()) {
      return Progress.WAITING;
    }
    Thread runner = timer == null ? null : (Thread) Classes.readField(timer, "runner");
    return progressOf(runner) == Progress.RUNNING_ELSEWHERE
        ? Progress.RUNNING_ELSEWHERE
        : Progress.FINISHED;
  }

  @SuppressWarnings("ReferenceEquality")
  private static Progress progressOf(@Nullable Thread thread) {
    if (thread == null || thread.getState() == Thread.State.TERMINATED) {
      return Progress.FINISHED;
    }
    return thread == Thread.currentThread() ? Progress.RUNNING_HERE : Progress.RUNNING_ELSEWHERE;
  }
}
