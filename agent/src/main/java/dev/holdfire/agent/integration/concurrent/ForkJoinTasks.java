package dev.holdfire.agent.integration.concurrent;

import dev.holdfire.agent.engine.frame.Frame;
import dev.holdfire.agent.engine.frame.Frames;
import dev.holdfire.agent.engine.frame.HandedDown;
import dev.holdfire.agent.heap.Classes;
import dev.holdfire.agent.integration.trace.HandedWork;
import java.lang.reflect.Field;
import java.util.concurrent.CompletableFuture.AsynchronousCompletionTask;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import org.jspecify.annotations.Nullable;

/**
 * The frames of fork/join tasks, which the stages of a {@code CompletableFuture} are too. A task
 * captures when it is made, since it may be run without being submitted, and again when submitted.
 */
final class ForkJoinTasks {
  private static final String ADAPTERS = "java.util.concurrent.ForkJoinTask$";
  private static final boolean HAS_SCHEDULER =
      ScheduledExecutorService.class.isAssignableFrom(ForkJoinPool.class);
  private static final TaskFrames CAPTURED = new TaskFrames();

  private ForkJoinTasks() {}

  /**
   * The JDK's adapters wait for their submission, which tells whether they run a virtual thread.
   */
  static void created(Object task) {
    String type = task.getClass().getName();
    if (isStage(task)
        ? CompletableFutureIntegration.STAGES.contains(type)
        : !type.startsWith(ADAPTERS) && !(task instanceof ScheduledFuture)) {
      capture(task);
      if (isStage(task)) {
        HandedWork.stageAdded(task);
      }
    }
  }

  static void submitted(Object task, @Nullable Object pool) {
    if (isStage(task) || runsVirtualThreads(pool)) {
      return;
    }
    if (isPeriodic(task)) {
      HandedWork.periodic(task);
    } else {
      capture(task);
      HandedWork.submitted(task);
    }
  }

  /** A stage gets its frames when it fires, also if it is run as a task. */
  static @Nullable Frame takeForRun(Object task) {
    if (HAS_SCHEDULER && isPeriodic(task)) {
      return HandedDown.newTick(null);
    }
    return peek(task) == null || isStage(task) ? null : take(task);
  }

  /** A stage may be tried several times before it runs. */
  static @Nullable Frame peek(Object task) {
    return CAPTURED.peek(task);
  }

  static @Nullable Frame take(Object task) {
    return CAPTURED.take(task);
  }

  private static void capture(Object task) {
    Frame frame = Frames.capture();
    if (frame != null) {
      CAPTURED.put(task, frame);
    }
  }

  /** A stage belongs to whoever added it, not to whoever completes the one before. */
  static boolean isStage(Object task) {
    return task instanceof AsynchronousCompletionTask;
  }

  private static boolean runsVirtualThreads(@Nullable Object pool) {
    return pool instanceof ForkJoinPool scheduler
        && scheduler.getFactory().getClass().getName().startsWith("java.lang.VirtualThread");
  }

  private static boolean isPeriodic(Object task) {
    Field period =
        task instanceof ScheduledFuture ? Classes.field(task.getClass(), "nextDelay") : null;
    return period != null && !Long.valueOf(0).equals(Classes.read(period, task));
  }
}
