package dev.holdfire.agent.cli.ledger;

import dev.holdfire.agent.ledger.Records;
import dev.holdfire.agent.ledger.Records.State;
import dev.holdfire.agent.operator.Operator;
import java.util.EnumSet;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "list", description = "Lists the calls that are running or in doubt, oldest first.")
final class ListCommand extends Subcommand {
  @Mixin private FilterOptions filters = new FilterOptions();

  @Option(names = "--all", description = "Expired and settled calls too.")
  private boolean all;

  @Option(
      names = "--limit",
      paramLabel = "<count>",
      defaultValue = "1000",
      description = "At most this many. Default: ${DEFAULT-VALUE}.")
  private int limit;

  private long found;
  private long unmatched;

  @Override
  public void run() {
    if (limit < 1) {
      throw LedgerCommand.badInput("Use a --limit from 1 up.");
    }
    Records.Filter filter =
        filters.filter(all ? EnumSet.allOf(State.class) : State.IN_DOUBT, limit + 1L);
    withLedger(operator -> list(operator, filter));
  }

  private void list(Operator operator, Records.Filter filter) {
    Report.Rows<Records.Call> rows = report().list();
    long expired = operator.list(filter, call -> add(call, rows));
    rows.end();
    if (found > limit) {
      note("Only the oldest " + limit + " are listed. Filter, or raise --limit.");
    }
    if (unmatched > 0) {
      note(
          "A deploy has changed how the tools of the unmatched calls are identified, so a repeat may run despite their holds. Unmatched: "
              + unmatched
              + ".");
    }
    if (expired > 0) {
      note(
          "Calls that expired in doubt, and have no verdict: "
              + expired
              + ". See --state expired.");
    }
  }

  private void add(Records.Call call, Report.Rows<Records.Call> rows) {
    if (++found <= limit) {
      rows.add(call);
      unmatched += call.changedOptions().isEmpty() ? 0 : 1;
    }
  }
}
