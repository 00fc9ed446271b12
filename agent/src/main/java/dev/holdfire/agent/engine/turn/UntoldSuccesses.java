package dev.holdfire.agent.engine.turn;

import dev.holdfire.agent.engine.journal.UnheardSuccesses;
import dev.holdfire.agent.engine.model.BoundedMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/**
 * The successes of one turn, or of one MCP request, while its answer is on its way. If that never
 * arrives, they go to the ledger for the next identical call.
 */
final class UntoldSuccesses {
  private final UnheardSuccesses ledger;
  private final Map<UUID, UnheardSuccesses.Success> byInvocation = new BoundedMap<>();
  private volatile boolean isAnswerLost;

  UntoldSuccesses(UnheardSuccesses ledger) {
    this.ledger = ledger;
  }

  boolean isAnswerLost() {
    return isAnswerLost;
  }

  /** The success is final, and may come before or after the answer is lost. */
  void add(UnheardSuccesses.Success success) {
    synchronized (this) {
      if (!isAnswerLost) {
        byInvocation.put(success.attempt().id(), success);
        return;
      }
    }
    ledger.keep(success);
  }

  synchronized void undone(UUID invocation) {
    byInvocation.remove(invocation);
  }

  void answerLost() {
    List<UnheardSuccesses.Success> successes;
    synchronized (this) {
      isAnswerLost = true;
      successes = List.copyOf(byInvocation.values());
      byInvocation.clear();
    }
    successes.forEach(ledger::keep);
  }
}
