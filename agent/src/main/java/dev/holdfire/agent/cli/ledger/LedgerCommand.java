package dev.holdfire.agent.cli.ledger;

import dev.holdfire.agent.cli.CommandFailure;
import dev.holdfire.agent.config.LedgerLocation;
import dev.holdfire.agent.config.Secrets;
import dev.holdfire.agent.config.Settings;
import dev.holdfire.agent.ledger.Clock;
import dev.holdfire.agent.ledger.Ledger;
import dev.holdfire.agent.ledger.LedgerException;
import dev.holdfire.agent.ledger.stores.Ledgers;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** What the ledger's commands share: where the ledger is, and the form of their output. */
@Command(
    name = "ledger",
    description = "Finds and settles calls in doubt in a SQLite or PostgreSQL ledger.",
    subcommands = {ListCommand.class, ShowCommand.class, ResolveCommand.class})
public final class LedgerCommand {
  private static final String ID = "\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}";

  final Clock clock = Clock.monotonic();

  @Option(names = "--json", scope = ScopeType.INHERIT, description = "Print JSON.")
  boolean json;

  @Option(
      names = "--ledger",
      paramLabel = "<location>",
      scope = ScopeType.INHERIT,
      description =
          "sqlite:<path> or jdbc:postgresql://... Default: the setting holdfire.ledger, such as from HOLDFIRE_LEDGER.")
  private @Nullable String location;

  void withLedger(Consumer<Ledger> work) {
    Settings settings = Settings.read("", System.getProperties(), System.getenv());
    Ledger ledger = Ledgers.forOperator(location(settings), settings.lease(), clock);
    try {
      work.accept(ledger);
    } catch (LedgerException fault) {
      String doubt = fault.mayHaveBeenStored() ? ". The change may have been made" : "";
      throw new CommandFailure(CommandFailure.FAILED, fault.getMessage() + doubt + ".");
    } finally {
      ledger.close();
    }
  }

  static UUID invocationId(String text) {
    if (!text.strip().matches(ID)) {
      throw new CommandFailure(
          CommandFailure.BAD_INPUT,
          "\"%s\" is not an invocation id. Copy one from a refusal or from \"ledger list\"."
              .formatted(Secrets.shown(text)));
    }
    return UUID.fromString(text.strip());
  }

  static CommandFailure notFound(UUID id) {
    return new CommandFailure(
        CommandFailure.FAILED,
        "This ledger has no invocation %s. Its hold may have ended, or a later identical call taken its place."
            .formatted(id));
  }

  private LedgerLocation location(Settings settings) {
    LedgerLocation chosen;
    try {
      chosen = location != null ? LedgerLocation.parse(location) : settings.ledger();
    } catch (IllegalArgumentException bad) {
      throw new CommandFailure(CommandFailure.BAD_INPUT, "Bad --ledger: " + bad.getMessage() + ".");
    }
    if (chosen.store() == LedgerLocation.Store.MEMORY) {
      throw new CommandFailure(
          CommandFailure.BAD_INPUT,
          "Name a SQL ledger with --ledger or HOLDFIRE_LEDGER: sqlite:<path> or jdbc:postgresql://... A memory ledger can be settled only from inside its process, with Holdfire.resolve.");
    }
    return chosen;
  }
}
