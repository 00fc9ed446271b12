package dev.holdfire.agent.cli.ledger;

import dev.holdfire.Outcome;
import dev.holdfire.agent.ledger.Verdict;
import dev.holdfire.agent.operator.LedgerOperator;
import dev.holdfire.agent.operator.Operator;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "resolve",
    description = "Settles calls in doubt, and the calls in doubt that were nested in them.")
final class ResolveCommand extends ChangeCommand {
  private static final int MAX_TEXT = 2_000;

  @Parameters(
      arity = "1..*",
      paramLabel = "[<id>...] applied|not-applied",
      hideParamSyntax = true,
      description =
          "The invocation ids, unless a filter is given, and what happened. After not-applied, a repeat runs.")
  private List<String> words = new ArrayList<>();

  @Option(names = "--amend", description = "Correct a verdict, if no later attempt has run.")
  private boolean amends;

  @Option(names = "--reason", paramLabel = "<text>", description = "Why, for the record.")
  private @Nullable String reason;

  @Option(names = "--by", paramLabel = "<name>", description = "Who. Default: your user name.")
  private String by = System.getProperty("user.name", "unknown");

  @Override
  public void run() {
    Outcome outcome =
        switch (words.get(words.size() - 1).toLowerCase(Locale.ROOT).replace('_', '-')) {
          case "applied" -> Outcome.APPLIED;
          case "not-applied" -> Outcome.NOT_APPLIED;
          default -> throw LedgerCommand.badInput("Resolve a call as applied or not-applied.");
        };
    if (by.isBlank() || by.length() > MAX_TEXT || (reason != null && reason.length() > MAX_TEXT)) {
      throw LedgerCommand.badInput(
          "--by needs a name, and it and --reason take at most " + MAX_TEXT + " characters.");
    }
    Operator.Ruling ruling = new Operator.Ruling(outcome, Verdict.ofOperator(by, reason), amends);
    carryOut(Operator.Change.by(ruling), words, "resolved as " + LedgerOperator.words(outcome));
  }
}
