package dev.holdfire.agent.cli.ledger;

import dev.holdfire.agent.config.Durations;
import dev.holdfire.agent.operator.Operator;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "extend",
    description = "Holds calls in doubt for longer, with the calls that were nested in them.")
final class ExtendCommand extends ChangeCommand {
  @Parameters(
      arity = "1..*",
      paramLabel = "[<id>...] <duration>|forever",
      hideParamSyntax = true,
      description =
          "The invocation ids, unless a filter is given, and the time to add to each hold, such as 2h.")
  private List<String> words = new ArrayList<>();

  @Override
  public void run() {
    String text = words.get(words.size() - 1);
    if (text.equalsIgnoreCase("forever")) {
      carryOut(new Operator.Change(null, Durations.FOREVER), words, "held until a verdict");
    } else {
      carryOut(new Operator.Change(null, parse(text)), words, "held for " + text + " more");
    }
  }

  private static Duration parse(String text) {
    try {
      return Durations.parsePositive(text);
    } catch (IllegalArgumentException bad) {
      throw LedgerCommand.badInput(
          "End with the time to add to the hold: " + bad.getMessage() + ", or use forever.");
    }
  }
}
