package dev.holdfire.agent.cli.ledger;

import dev.holdfire.agent.cli.CommandFailure;
import dev.holdfire.agent.operator.LedgerOperator;
import dev.holdfire.agent.operator.Operator;
import java.util.UUID;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "show", description = "Shows whose call it was, what was lost, and its verdicts.")
final class ShowCommand extends Subcommand {
  @Parameters(paramLabel = "<id>", description = "The invocation id.")
  private String id = "";

  @Override
  public void run() {
    UUID invocation = LedgerCommand.invocationId(id);
    withLedger(operator -> show(invocation, operator.show(invocation)));
  }

  private void show(UUID invocation, Operator.Dossier found) {
    if (found.call() == null && found.resolutions().isEmpty()) {
      throw new CommandFailure(CommandFailure.FAILED, LedgerOperator.notFound(invocation));
    }
    report().show(invocation, found.call(), found.resolutions());
  }
}
