package dev.holdfire.it.transaction;

import dev.holdfire.it.harness.ForkSettings;
import dev.holdfire.it.harness.NeedsPostgres;
import dev.holdfire.it.servers.Servers;
import org.junit.jupiter.api.Tag;

@Tag("slow")
@NeedsPostgres
class CommitOnSqlLedgerIT extends CommitIT implements ForkSettings {
  @Override
  public String moreSettings() {
    return "ledger=" + Servers.databaseUrl();
  }
}
