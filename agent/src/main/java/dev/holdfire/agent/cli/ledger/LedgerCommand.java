package dev.holdfire.agent.cli.ledger;

import dev.holdfire.agent.cli.CommandFailure;
import dev.holdfire.agent.cli.SettingsOptions;
import dev.holdfire.agent.cli.TargetJvm;
import dev.holdfire.agent.config.LedgerLocation;
import dev.holdfire.agent.config.Secrets;
import dev.holdfire.agent.config.Settings;
import dev.holdfire.agent.engine.journal.Verdicts;
import dev.holdfire.agent.ledger.Clock;
import dev.holdfire.agent.ledger.Ledger;
import dev.holdfire.agent.ledger.LedgerException;
import dev.holdfire.agent.ledger.stores.Ledgers;
import dev.holdfire.agent.log.Log;
import dev.holdfire.agent.operator.LedgerOperator;
import dev.holdfire.agent.operator.Operator;
import dev.holdfire.agent.operator.RemoteOperator;
import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** What the ledger's commands share: where the ledger is, and the form of their output. */
@Command(
    name = "ledger",
    description = "Finds and settles calls in doubt, in a SQL ledger or in a running JVM.",
    subcommands = {ListCommand.class, ShowCommand.class, ResolveCommand.class, ExtendCommand.class})
public final class LedgerCommand {
  private static final String ID = "\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}";

  @Option(names = "--json", scope = ScopeType.INHERIT, description = "Print JSON.")
  boolean json;

  @Option(
      names = "--ledger",
      paramLabel = "<location>",
      scope = ScopeType.INHERIT,
      description =
          "sqlite:<path> or jdbc:postgresql://... Default: the setting holdfire.ledger, such as from HOLDFIRE_LEDGER or --config, else the MCP gateway's.")
  private @Nullable String location;

  @Option(
      names = "--pid",
      paramLabel = "<pid>",
      scope = ScopeType.INHERIT,
      description = "Use the ledger of this running JVM, whichever kind it is.")
  private @Nullable Long pid;

  @Mixin private SettingsOptions options = new SettingsOptions();

  /** The options are those after the subcommand's name, which win over any before it. */
  void withLedger(SettingsOptions later, Consumer<Operator> work) {
    List<String> arguments = new ArrayList<>(options.arguments());
    arguments.addAll(later.arguments());
    try {
      if (pid == null) {
        open(String.join(",", arguments), work);
      } else if (location == null && arguments.isEmpty()) {
        work.accept(new RemoteOperator(TargetJvm.withLedger(pid)));
      } else {
        throw badInput("--pid uses that JVM's own ledger. Leave out --ledger, --config and --set.");
      }
    } catch (LedgerException fault) {
      String doubt = fault.mayHaveBeenStored() ? ". The change may have been made" : "";
      throw new CommandFailure(CommandFailure.FAILED, fault.getMessage() + doubt + ".");
    }
  }

  static UUID invocationId(String text) {
    if (!text.strip().matches(ID)) {
      throw badInput(
          "\"%s\" is not an invocation id. Copy one from a refusal or from \"ledger list\"."
              .formatted(Secrets.shown(text)));
    }
    return UUID.fromString(text.strip());
  }

  static CommandFailure badInput(String message) {
    return new CommandFailure(CommandFailure.BAD_INPUT, message);
  }

  private void open(String arguments, Consumer<Operator> work) {
    Settings settings = settingsFrom(arguments);
    Clock clock = Clock.monotonic();
    Ledger ledger = Ledgers.forOperator(location(settings), settings.lease(), clock);
    try {
      work.accept(new LedgerOperator(ledger, new Verdicts(ledger, clock)));
    } finally {
      ledger.close();
    }
  }

  /** With no ledger named anywhere, it is the MCP gateway's, if one has run here. */
  private Settings settingsFrom(String arguments) {
    Settings named = Settings.read(arguments, System.getProperties(), System.getenv());
    if (location != null || named.ledger().store() != LedgerLocation.Store.MEMORY) {
      return named;
    }
    Settings gateway = Settings.readForGateway(arguments, System.getProperties(), System.getenv());
    if (gateway.ledger().store() != LedgerLocation.Store.SQLITE
        || !new File(gateway.ledger().file()).exists()) {
      return named;
    }
    Log.info("No ledger is named, so this is the MCP gateway's: " + gateway.ledger());
    return gateway;
  }

  private LedgerLocation location(Settings settings) {
    LedgerLocation chosen;
    try {
      chosen = location != null ? LedgerLocation.parse(location) : settings.ledger();
    } catch (IllegalArgumentException bad) {
      throw badInput("Bad --ledger: " + bad.getMessage() + ".");
    }
    if (chosen.store() == LedgerLocation.Store.MEMORY) {
      throw badInput(
          "Name a SQL ledger with --ledger, --config or HOLDFIRE_LEDGER: sqlite:<path> or jdbc:postgresql://... For a memory ledger, name its JVM with --pid.");
    }
    return chosen;
  }
}
