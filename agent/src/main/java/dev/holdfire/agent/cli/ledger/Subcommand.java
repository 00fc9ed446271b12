package dev.holdfire.agent.cli.ledger;

import java.io.PrintWriter;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** A command under {@code ledger}. */
abstract class Subcommand implements Runnable {
  @Spec private @Nullable CommandSpec spec;

  final LedgerCommand parent() {
    return (LedgerCommand) spec().parent().userObject();
  }

  final Report report() {
    PrintWriter out = spec().commandLine().getOut();
    return parent().json ? new JsonReport(out) : new TextReport(out);
  }

  /** On standard error, so that the output stays fit for a program. */
  final void note(String line) {
    spec().commandLine().getErr().println("holdfire: " + line);
  }

  private CommandSpec spec() {
    return Objects.requireNonNull(spec);
  }
}
