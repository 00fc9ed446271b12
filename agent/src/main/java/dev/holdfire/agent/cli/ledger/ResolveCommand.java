package dev.holdfire.agent.cli.ledger;

import dev.holdfire.Outcome;
import dev.holdfire.agent.cli.CommandFailure;
import dev.holdfire.agent.engine.journal.Verdicts;
import dev.holdfire.agent.ledger.Ledger;
import dev.holdfire.agent.ledger.Records;
import dev.holdfire.agent.ledger.Verdict;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "resolve",
    description = "Settles a call in doubt, and the calls in doubt that were nested in it.")
final class ResolveCommand extends Subcommand {
  private static final int MAX_TEXT = 2_000;

  @Parameters(index = "0", paramLabel = "<id>", description = "The invocation id.")
  private String id = "";

  @Parameters(
      index = "1",
      paramLabel = "applied|not-applied",
      description = "What happened. After not-applied, a repeat runs.")
  private String finding = "";

  @Option(names = "--reason", paramLabel = "<text>", description = "Why, for the record.")
  private @Nullable String reason;

  @Option(names = "--by", paramLabel = "<name>", description = "Who. Default: your user name.")
  private String by = System.getProperty("user.name", "unknown");

  @Override
  public void run() {
    UUID invocation = LedgerCommand.invocationId(id);
    Outcome outcome =
        switch (finding.toLowerCase(Locale.ROOT).replace('_', '-')) {
          case "applied" -> Outcome.APPLIED;
          case "not-applied" -> Outcome.NOT_APPLIED;
          default ->
              throw new CommandFailure(
                  CommandFailure.BAD_INPUT, "Resolve a call as applied or not-applied.");
        };
    if (by.isBlank() || by.length() > MAX_TEXT || (reason != null && reason.length() > MAX_TEXT)) {
      throw new CommandFailure(
          CommandFailure.BAD_INPUT,
          "--by needs a name, and it and --reason take at most " + MAX_TEXT + " characters.");
    }
    parent().withLedger(ledger -> resolve(ledger, invocation, outcome));
  }

  private void resolve(Ledger ledger, UUID invocation, Outcome outcome) {
    Verdicts verdicts = new Verdicts(ledger, parent().clock);
    if (!verdicts.resolve(invocation, outcome, new Verdict(by, reason))) {
      throw whyNot(ledger.records(), invocation);
    }
    report().resolved(invocation, outcome);
  }

  private static CommandFailure whyNot(Records records, UUID invocation) {
    Records.Call call = records.find(invocation);
    if (call == null) {
      return LedgerCommand.notFound(invocation);
    }
    String why =
        switch (call.state()) {
          case RUNNING ->
              "is running in process %d on %s. If that process has died, the call can be resolved once its lease has lapsed"
                  .formatted(call.pid(), call.host());
          case UNKNOWN, PARTIAL -> "has changed just now. Look at it again";
          case APPLIED, NOT_APPLIED ->
              "is already "
                  + TextReport.words(call.state())
                  + lastWord(records.resolutions(invocation));
        };
    return new CommandFailure(
        CommandFailure.FAILED, "Nothing was changed: invocation " + invocation + " " + why + ".");
  }

  private static String lastWord(List<Records.Resolution> resolutions) {
    return resolutions.isEmpty()
        ? ""
        : ", and was last resolved by " + resolutions.get(resolutions.size() - 1).by();
  }
}
