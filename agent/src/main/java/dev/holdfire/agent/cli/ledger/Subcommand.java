package dev.holdfire.agent.cli.ledger;

import dev.holdfire.agent.cli.SettingsOptions;
import dev.holdfire.agent.log.Log;
import dev.holdfire.agent.operator.Operator;
import java.io.PrintWriter;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** A command under {@code ledger}. */
abstract class Subcommand implements Runnable {
  private static final int MAX_NOTE = 2_000;

  @Spec private @Nullable CommandSpec spec;
  @Mixin private SettingsOptions options = new SettingsOptions();

  final void withLedger(Consumer<Operator> work) {
    try {
      parent().withLedger(options, work);
    } finally {
      spec().commandLine().getOut().flush();
    }
  }

  private LedgerCommand parent() {
    return (LedgerCommand) spec().parent().userObject();
  }

  final Report report() {
    PrintWriter out = spec().commandLine().getOut();
    return parent().json ? new JsonReport(out) : new TextReport(out);
  }

  /** On standard error, so that the output stays fit for a program. */
  final void note(String line) {
    spec().commandLine().getOut().flush();
    spec().commandLine().getErr().println("holdfire: " + Log.oneLine(line, MAX_NOTE));
  }

  private CommandSpec spec() {
    return Objects.requireNonNull(spec);
  }
}
