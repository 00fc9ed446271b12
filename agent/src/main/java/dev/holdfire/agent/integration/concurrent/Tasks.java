package dev.holdfire.agent.integration.concurrent;

import dev.holdfire.agent.engine.frame.Frame;
import dev.holdfire.agent.engine.frame.Frames;
import dev.holdfire.agent.heap.Janitor;
import dev.holdfire.agent.integration.trace.HandedWork;
import dev.holdfire.agent.integration.trace.Traces;
import dev.holdfire.agent.link.HoldfireTasks;
import dev.holdfire.agent.log.Log;
import java.util.concurrent.ThreadPoolExecutor;
import org.jspecify.annotations.Nullable;

/** The agent's end of the hooks that every task runs. With no frame they only read. */
public final class Tasks extends HoldfireTasks {
  private Tasks() {}

  /** Also loads the classes that the hooks need, before one runs where no lock may be taken. */
  public static void install() {
    Tasks tasks = new Tasks();
    tasks.forkJoinRan(tasks, tasks.forkJoinRuns(tasks));
    tasks.poolRuns(tasks, null, tasks.poolIdles());
    Frames.capture();
    tasks.letsGo();
    HandedWork.firesStageOf(null);
    Janitor.everySecond(RejectedTasks::review);
    agent = tasks;
  }

  @Override
  public void forkJoinCreated(Object task) {
    try {
      if (Frames.mayCapture()) {
        ForkJoinTasks.created(task);
      }
    } catch (RuntimeException | LinkageError fault) {
      report(fault);
    }
  }

  @Override
  public void forkJoinSubmitted(Object task, @Nullable Object pool) {
    try {
      if (Frames.mayCapture()) {
        ForkJoinTasks.submitted(task, pool);
      }
    } catch (RuntimeException | LinkageError fault) {
      report(fault);
    }
  }

  @Override
  public @Nullable Object forkJoinRuns(Object task) {
    Frame frame = ForkJoinTasks.takeForRun(task);
    Object displaced = Frames.beginJob(frame);
    noteBeginning(task, frame);
    return displaced;
  }

  @Override
  public void forkJoinRan(Object task, @Nullable Object displaced) {
    if (!Frames.beganWithoutFrames(displaced) && !ForkJoinTasks.isStage(task)) {
      HandedWork.taskLeft(task, true);
    }
    Frames.endJob(displaced);
  }

  @Override
  public @Nullable Object stageFires(Object stage) {
    Frame frame = ForkJoinTasks.peek(stage);
    HandedWork.firesStageOf(frame);
    Object displaced = Frames.beginTask(frame);
    noteBeginning(stage, frame);
    return displaced;
  }

  @Override
  public void stageFired(Object stage, boolean isSpent, @Nullable Object displaced) {
    if (!Frames.beganWithoutFrames(displaced)) {
      HandedWork.taskLeft(stage, isSpent);
      if (isSpent) {
        ForkJoinTasks.take(stage);
      }
    }
    Frames.endTask(displaced);
  }

  @Override
  public void poolSubmitted(Object pool, @Nullable Object task) {
    try {
      if (task != null) {
        Submissions.add((ThreadPoolExecutor) pool, task);
      }
    } catch (RuntimeException | LinkageError fault) {
      report(fault);
    }
  }

  @Override
  public @Nullable Object poolAddsWorker() {
    return Frames.beginTask(null);
  }

  @Override
  public Object poolIdles() {
    HandedWork.workerIdles();
    return Frames.idle();
  }

  @Override
  public void poolRuns(Object pool, @Nullable Object task, Object idle) {
    Frame frame = Submissions.takeForRun(pool, task);
    Frames.nextTask(frame, idle);
    noteBeginning(task, frame);
  }

  @Override
  public void letsGo() {
    Traces.letsGo();
  }

  @Override
  public void queues() {
    Traces.queues();
  }

  @Override
  public void opensFile(Object path, boolean isForWriting) {
    Traces.opensFile(path, isForWriting);
  }

  @Override
  public void restore(@Nullable Object displaced) {
    Frames.endTask(displaced);
  }

  private static void noteBeginning(@Nullable Object task, @Nullable Frame frame) {
    if (frame != null) {
      HandedWork.taskBegins(task);
    }
  }

  private static void report(Throwable fault) {
    Log.fault("A task may run outside its scope or retry", fault);
  }
}
