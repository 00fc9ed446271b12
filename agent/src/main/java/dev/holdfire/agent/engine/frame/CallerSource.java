package dev.holdfire.agent.engine.frame;

import dev.holdfire.agent.config.ScopeFrom;
import org.jspecify.annotations.Nullable;

/** A library that knows whom the current thread works for. */
public interface CallerSource {
  /** The value of {@code scope-from} that it answers. */
  ScopeFrom answers();

  /**
   * The user or tenant. It is null or blank if the library names nobody.
   *
   * @param isForCall false if work is only being handed to another thread
   */
  @Nullable String name(boolean isForCall);

  /** Another object each time that this thread's name is set, if only to the same name. */
  @Nullable Object stamp();

  /** What the application's own code would find on this thread. Null if there is nothing. */
  @Nullable Object current();

  /** Gives that to a thread of the agent, and returns what takes it away again. */
  Runnable enter(Object current);
}
