package dev.holdfire.agent.boot;

import dev.holdfire.agent.config.LedgerLocation;
import dev.holdfire.agent.ledger.Clock;
import dev.holdfire.agent.ledger.Ledger;
import dev.holdfire.agent.ledger.MemoryLedger;
import dev.holdfire.agent.ledger.sql.SqlLedger;

/** Makes the configured ledger. */
final class Ledgers {
  private Ledgers() {}

  static Ledger at(LedgerLocation location, long memory, Clock clock) {
    return location.store() == LedgerLocation.Store.MEMORY
        ? new MemoryLedger(memory, clock)
        : SqlLedger.forAgent(location, memory, clock);
  }
}
