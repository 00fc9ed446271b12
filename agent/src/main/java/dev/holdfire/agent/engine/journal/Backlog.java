package dev.holdfire.agent.engine.journal;

import dev.holdfire.agent.heap.AgentThreads;
import dev.holdfire.agent.identity.Digest;
import dev.holdfire.agent.ledger.LedgerException;
import dev.holdfire.agent.log.Log;
import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/**
 * What the ledger's store could not take at the time, tried until it does. It holds one step for
 * each call that was under way when the store failed, for no new call begins without the store.
 */
final class Backlog {
  private static final long ROUND = Duration.ofMillis(500).toNanos();

  private static final int LAST_ROUNDS = 4;

  private final Queue<Step> steps = new ConcurrentLinkedQueue<>();
  private boolean hasWorker;

  /** The action returns whether it is done, and may be run by two threads at once. */
  synchronized void add(Digest call, BooleanSupplier action) {
    steps.add(new Step(call, action));
    if (!hasWorker) {
      // The backlog has a thread of its own, since each try may wait for seconds.
      AgentThreads.create("backlog", this::work).start();
      hasWorker = true;
    }
  }

  /** Lets a repeat meet what really became of the call before it. */
  void catchUp(Digest call) {
    if (!steps.isEmpty()) {
      steps.removeIf(step -> step.call.equals(call) && step.action.getAsBoolean());
    }
  }

  void catchUpAll() {
    steps.removeIf(step -> step.action.getAsBoolean());
  }

  /** Gives a store that is just coming back one more round's time. */
  void drain() {
    tryInTurn();
    for (int i = 0; i < LAST_ROUNDS && !steps.isEmpty(); i++) {
      LockSupport.parkNanos(ROUND / LAST_ROUNDS);
      tryInTurn();
    }
  }

  private void work() {
    do {
      Thread.interrupted();
      LockSupport.parkNanos(ROUND);
      tryInTurn();
    } while (hasMore());
  }

  /** A step that fails ends the round and goes last, so that it cannot hold the others up. */
  private void tryInTurn() {
    for (Step step : steps.toArray(Step[]::new)) {
      try {
        if (step.action.getAsBoolean()) {
          steps.remove(step);
        }
      } catch (Throwable fault) {
        steps.add(step);
        steps.remove(step);
        if (!(fault instanceof LedgerException)) {
          Log.fault("An outcome is still not recorded", fault);
        }
        return;
      }
    }
  }

  private synchronized boolean hasMore() {
    hasWorker = !steps.isEmpty();
    return hasWorker;
  }

  private record Step(Digest call, BooleanSupplier action) {}
}
