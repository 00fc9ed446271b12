package dev.holdfire.agent.ledger.memory;

import dev.holdfire.agent.ledger.Ledger;
import dev.holdfire.agent.ledger.LedgerConformance;

class MemoryConformanceTest extends LedgerConformance {
  private final Ledger ledger = new MemoryLedger(10_000_000, clock);

  @Override
  protected Ledger ledger() {
    return ledger;
  }
}
