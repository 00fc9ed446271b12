package dev.holdfire.agent.engine;

import dev.holdfire.agent.heap.Janitor;

/**
 * What a call waits for after its body has returned. If that is collected first, the call is told,
 * so that no record stays running for ever.
 */
abstract class Pending<T> extends Janitor.Watch<T> {
  Pending(T awaited) {
    super(awaited);
  }

  /** Somebody needs the outcome now. */
  void settleIfDone() {}
}
