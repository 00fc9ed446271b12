package dev.holdfire.it.tenant;

import dev.holdfire.it.harness.ForkSettings;
import dev.holdfire.it.harness.NeedsPostgres;
import dev.holdfire.it.servers.Servers;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.ExtendWith;

@Tag("slow")
@NeedsPostgres
@ExtendWith(Servers.WithDatabase.class)
class UsersOnSqlLedgerIT extends UsersIT implements ForkSettings {
  @Override
  public String moreSettings() {
    return "ledger=" + Servers.databaseUrl();
  }
}
