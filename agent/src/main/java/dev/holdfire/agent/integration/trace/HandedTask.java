package dev.holdfire.agent.integration.trace;

import dev.holdfire.agent.engine.evidence.Handovers;
import dev.holdfire.agent.engine.evidence.Handovers.Progress;
import dev.holdfire.agent.heap.Classes;
import java.lang.ref.WeakReference;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import org.jspecify.annotations.Nullable;

/**
 * One submission of a task, or one stage of a future. It holds the task weakly, since the task
 * holds the call's frames.
 */
@SuppressWarnings("ReferenceEquality")
final class HandedTask implements Handovers.Work {
  private final WeakReference<Object> task;
  private final boolean isStage;
  private volatile @Nullable Owner owner;
  private volatile @Nullable WeakReference<Object> stagesFuture;
  private volatile @Nullable Thread runner;

  /** A stage has no owner yet, since it is still being constructed. */
  HandedTask(Object task, @Nullable Owner owner) {
    this.task = new WeakReference<>(task);
    this.owner = owner;
    this.isStage = owner == null;
  }

  /** Returns whether it is this submission that the current thread begins to run. */
  boolean begin(Object begun) {
    if (!task.refersTo(begun) || (runner != null && !isStage)) {
      return false;
    }
    if (isStage && stagesFuture == null) {
      // A stage clears its fields as it runs.
      owner = ownerOf(begun);
      stagesFuture = new WeakReference<>(Classes.readField(begun, "dep"));
    }
    runner = Thread.currentThread();
    return true;
  }

  /** Null stands for whichever task a pool's worker has taken. */
  boolean runsHere(@Nullable Object which) {
    return which == null
        ? runner == Thread.currentThread() && !isStage
        : task.refersTo(which) && (isStage || runner == Thread.currentThread());
  }

  void waitAgain() {
    if (runner == Thread.currentThread()) {
      runner = null;
    }
  }

  @Override
  public Progress progress() {
    Object work = task.get();
    // This is read first: work that is called off before it has a runner never runs.
    boolean isCalledOff = isCalledOff(work);
    Thread thread = runner;
    if (work == null && (thread == null || isStage)) {
      return Progress.FINISHED;
    }
    Owner.Kind kind = ownerOf(work).kind();
    if (kind == Owner.Kind.CLIENT || kind == Owner.Kind.HOUSEKEEPING || hasRunToItsEnd(work)) {
      return Progress.FINISHED;
    }
    if (thread == null) {
      return isCalledOff ? Progress.FINISHED : Progress.WAITING;
    }
    if (thread != Thread.currentThread()) {
      return thread.isAlive() ? Progress.RUNNING_ELSEWHERE : Progress.FINISHED;
    }
    // The call ends with a signal of this task's, which is the last thing that it does.
    CompletableFuture<?> future = stagesFuture();
    return kind == Owner.Kind.PIPELINE || (future != null && future.isDone())
        ? Progress.FINISHED
        : Progress.RUNNING_HERE;
  }

  /** A stage leaves its function out if its future is complete. */
  private boolean isCalledOff(@Nullable Object work) {
    if (isStage && work != null) {
      return Classes.readField(work, "dep") instanceof Future<?> future && future.isDone();
    }
    return work instanceof Future<?> future && future.isCancelled();
  }

  private Owner ownerOf(@Nullable Object work) {
    Owner known = owner;
    Object function = known != null || work == null ? null : Classes.readField(work, "fn");
    if (function != null) {
      return Owners.ofFunction(function);
    }
    return known != null ? known : Owner.APPLICATION;
  }

  /** A timeout or a cancellation ends a future too, but not its task. */
  private boolean hasRunToItsEnd(@Nullable Object work) {
    if (!isStage) {
      return work instanceof FutureTask<?> future
          && Classes.isJdk(work.getClass())
          && future.isDone()
          && !future.isCancelled();
    }
    CompletableFuture<?> future = stagesFuture();
    Object result =
        future != null && future.isCompletedExceptionally()
            ? Classes.readField(future, "result")
            : null;
    // Only a stage wraps the error with which it completes its future.
    return runner != null
        && result != null
        && Classes.readField(result, "ex") instanceof CompletionException;
  }

  private @Nullable CompletableFuture<?> stagesFuture() {
    WeakReference<Object> known = stagesFuture;
    return known != null && known.get() instanceof CompletableFuture<?> future ? future : null;
  }
}
