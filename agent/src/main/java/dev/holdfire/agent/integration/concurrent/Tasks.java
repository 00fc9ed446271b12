package dev.holdfire.agent.integration.concurrent;

import dev.holdfire.agent.engine.frame.Frames;
import dev.holdfire.agent.heap.Janitor;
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
    tasks.forkJoinRan(tasks.forkJoinRuns(tasks));
    tasks.poolRuns(tasks, null, tasks.poolIdles());
    Frames.capture();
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
    return Frames.beginJob(ForkJoinTasks.takeForRun(task));
  }

  @Override
  public void forkJoinRan(@Nullable Object displaced) {
    Frames.endJob(displaced);
  }

  @Override
  public @Nullable Object stageFires(Object stage) {
    return Frames.beginTask(ForkJoinTasks.peek(stage));
  }

  @Override
  public void stageFired(Object stage, boolean isSpent, @Nullable Object displaced) {
    if (isSpent && !Frames.beganWithoutFrames(displaced)) {
      ForkJoinTasks.take(stage);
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
    return Frames.idle();
  }

  @Override
  public void poolRuns(Object pool, @Nullable Object task, Object idle) {
    Frames.nextTask(Submissions.takeForRun(pool, task), idle);
  }

  @Override
  public void restore(@Nullable Object displaced) {
    Frames.endTask(displaced);
  }

  private static void report(Throwable fault) {
    Log.fault("A task may run outside its scope or retry", fault);
  }
}
