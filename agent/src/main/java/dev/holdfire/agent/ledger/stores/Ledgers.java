package dev.holdfire.agent.ledger.stores;

import dev.holdfire.agent.config.LedgerLocation;
import dev.holdfire.agent.config.Settings;
import dev.holdfire.agent.heap.Budget;
import dev.holdfire.agent.ledger.Clock;
import dev.holdfire.agent.ledger.Ledger;
import dev.holdfire.agent.ledger.memory.MemoryLedger;
import dev.holdfire.agent.ledger.sql.SqlLedger;
import java.time.Duration;

/** Makes the configured ledger. */
public final class Ledgers {
  private Ledgers() {}

  public static Ledger of(Settings settings, Budget budget, Clock clock) {
    LedgerLocation location = settings.ledger();
    return location.store() == LedgerLocation.Store.MEMORY
        ? new MemoryLedger(budget, settings.keepExpired(), clock)
        : SqlLedger.forAgent(
            location, settings.lease(), settings.keepExpired(), budget.forRecords(), clock);
  }

  /** Opens a store that holds a ledger already, from outside the processes that use it. */
  public static Ledger forOperator(LedgerLocation location, Duration lease, Clock clock) {
    return SqlLedger.forOperator(location, lease, clock);
  }
}
