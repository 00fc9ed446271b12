package dev.holdfire.agent.link;

import org.jspecify.annotations.Nullable;

/**
 * The way into the agent for hooks that run for every task of the JVM. Unlike handlers that are
 * found by name, these calls can be inlined. None of them throws.
 *
 * <p>Those that return a value have given the thread a task's frames, and return what {@link
 * #restore} takes.
 */
@SuppressWarnings({"NullAway.Init", "NonFinalStaticField"}) // Set once, before any class is woven.
public abstract class HoldfireTasks {
  public static HoldfireTasks agent;

  protected HoldfireTasks() {}

  public abstract void forkJoinCreated(Object task);

  public abstract void forkJoinSubmitted(Object task, @Nullable Object pool);

  public abstract @Nullable Object forkJoinRuns(Object task);

  public abstract @Nullable Object stageFires(Object stage);

  /** The stage has run its function, and is never tried again. */
  public abstract void stageSpent(Object stage);

  public abstract void poolSubmitted(Object pool, @Nullable Object task);

  /** A thread pool's worker goes on to this task, or to none. */
  public abstract @Nullable Object poolRuns(Object pool, @Nullable Object task);

  public abstract void restore(@Nullable Object displaced);
}
