package dev.holdfire.agent.cli;

import dev.holdfire.agent.cli.ledger.LedgerCommand;
import dev.holdfire.agent.cli.scan.ScanCommand;
import dev.holdfire.agent.config.Secrets;
import dev.holdfire.agent.config.SettingsException;
import dev.holdfire.agent.log.Log;
import java.io.File;
import java.io.PrintWriter;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** The root command. Its subcommands inherit {@code --help} and {@code --version}. */
@Command(
    name = "holdfire",
    description = "Keeps retries from repeating a write. Run as: java -jar holdfire-agent.jar",
    mixinStandardHelpOptions = true,
    scope = ScopeType.INHERIT)
public final class HoldfireCommand {
  static final int MAX_LINE = 2_000;

  final File agentJar;

  private HoldfireCommand(File agentJar) {
    this.agentJar = agentJar;
  }

  /** Returns the exit code. */
  public static int run(String[] arguments, File agentJar, String version) {
    CommandLine line = new CommandLine(new HoldfireCommand(agentJar));
    // A host waits for the gateway to start, and reading the other commands takes time.
    if (arguments.length == 0 || !arguments[0].equals("mcp")) {
      line.addSubcommand(LedgerCommand.class)
          .addSubcommand(ScanCommand.class)
          .addSubcommand(AttachCommand.class);
    }
    // What follows a server's program is for that program, with or without "--" before it.
    line.addSubcommand(new CommandLine(McpCommand.class).setStopAtPositional(true))
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setExpandAtFiles(false)
        .setParameterExceptionHandler(HoldfireCommand::misused)
        .setExecutionExceptionHandler((fault, command, parsed) -> failed(fault, command));
    setVersion(line, "Holdfire " + version);
    return line.execute(arguments);
  }

  private static void setVersion(CommandLine command, String version) {
    command.getCommandSpec().version(version);
    command.getSubcommands().values().forEach(subcommand -> setVersion(subcommand, version));
  }

  private static int misused(ParameterException misuse, String[] arguments) {
    CommandLine command = misuse.getCommandLine();
    String message = String.valueOf(misuse.getMessage());
    for (String argument : arguments) {
      // The parser quotes an argument whole, or the value after its option.
      String value = argument.replaceFirst("^--?[\\w-]+=", "");
      message = message.replace(value + "'", Secrets.shown(value) + "'");
    }
    PrintWriter err = command.getErr();
    err.println("holdfire: " + Log.oneLine(message, MAX_LINE));
    if (!UnmatchedArgumentException.printSuggestions(misuse, err)) {
      command.usage(err);
    }
    return CommandFailure.BAD_INPUT;
  }

  private static int failed(Exception fault, CommandLine command) throws Exception {
    if (!(fault instanceof CommandFailure || fault instanceof SettingsException)) {
      throw fault;
    }
    command.getErr().println("holdfire: " + Log.oneLine("" + fault.getMessage(), MAX_LINE));
    return fault instanceof CommandFailure failure ? failure.exitCode() : CommandFailure.BAD_INPUT;
  }
}
