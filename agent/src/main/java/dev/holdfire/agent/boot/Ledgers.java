package dev.holdfire.agent.boot;

import dev.holdfire.agent.config.LedgerLocation;
import dev.holdfire.agent.ledger.Clock;
import dev.holdfire.agent.ledger.Ledger;
import dev.holdfire.agent.ledger.MemoryLedger;

/** Makes the configured ledger. */
final class Ledgers {
  private Ledgers() {}

  static Ledger at(LedgerLocation location, long memory, Clock clock) {
    return new MemoryLedger(memory, clock);
  }
}
