package dev.holdfire.agent.engine.signal;

import dev.holdfire.agent.heap.Janitor;

/**
 * What a call waits for after its body has returned. If that is collected first, the call is told,
 * so that no record stays running for ever.
 */
public abstract class Pending<T> extends Janitor.Watch<T> {
  protected Pending(T awaited) {
    super(awaited);
  }

  /** Settles the call now if its outcome can be known, because somebody needs it. */
  public void settleIfDone() {}
}
