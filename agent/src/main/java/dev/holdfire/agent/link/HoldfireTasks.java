package dev.holdfire.agent.link;

import org.jspecify.annotations.Nullable;

/**
 * The way into the agent for hooks that run for every task, socket or file of the JVM. Unlike
 * handlers that are found by name, these calls can be inlined. None of them throws.
 *
 * <p>Those that may return null have given the thread a task's frames, and return what {@link
 * #restore} takes.
 */
@SuppressWarnings({"NullAway.Init", "NonFinalStaticField"}) // Set once, before any class is woven.
public abstract class HoldfireTasks {
  public static HoldfireTasks agent;

  protected HoldfireTasks() {}

  public abstract void forkJoinCreated(Object task);

  public abstract void forkJoinSubmitted(Object task, @Nullable Object pool);

  public abstract @Nullable Object forkJoinRuns(Object task);

  /** In place of {@link #restore}. */
  public abstract void forkJoinRan(Object task, @Nullable Object displaced);

  public abstract @Nullable Object stageFires(Object stage);

  /** In place of {@link #restore}. A stage that is spent has run, and is never tried again. */
  public abstract void stageFired(Object stage, boolean isSpent, @Nullable Object displaced);

  public abstract void poolSubmitted(Object pool, @Nullable Object task);

  /** A new worker belongs to no task. */
  public abstract @Nullable Object poolAddsWorker();

  /** A worker has left its task's frames. Returns what {@link #poolRuns} takes. */
  public abstract Object poolIdles();

  /** The worker goes on to this task, or ends. */
  public abstract void poolRuns(Object pool, @Nullable Object task, Object idle);

  /** Something leaves the thread or the JVM for good: bytes, a message or a process. */
  public abstract void letsGo();

  public abstract void queues();

  public abstract void opensFile(Object path, boolean isForWriting);

  public abstract void restore(@Nullable Object displaced);
}
