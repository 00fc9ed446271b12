package dev.holdfire.agent.cli.ledger;

import dev.holdfire.agent.ledger.Records;
import java.util.List;
import java.util.UUID;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "show", description = "Shows one invocation, with its items and who resolved it.")
final class ShowCommand extends Subcommand {
  @Parameters(paramLabel = "<id>", description = "The invocation id.")
  private String id = "";

  @Override
  public void run() {
    UUID invocation = LedgerCommand.invocationId(id);
    parent().withLedger(ledger -> show(ledger.records(), invocation));
  }

  private void show(Records records, UUID invocation) {
    Records.Call call = records.find(invocation);
    List<Records.Resolution> resolutions = records.resolutions(invocation);
    if (call == null && resolutions.isEmpty()) {
      throw LedgerCommand.notFound(invocation);
    }
    report().show(invocation, call, resolutions);
  }
}
