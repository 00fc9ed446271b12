package dev.holdfire.agent.cli;

/** Ends a command with one line on standard error, which names the cause and the fix. */
public final class CommandFailure extends RuntimeException {
  /** The command could not do its work, or found what it was told to fail on. */
  public static final int FAILED = 1;

  /** The arguments, or a file or setting that they name, are bad. */
  public static final int BAD_INPUT = 2;

  private static final long serialVersionUID = 1L;

  private final int exitCode;

  public CommandFailure(int exitCode, String message) {
    super(message);
    this.exitCode = exitCode;
  }

  int exitCode() {
    return exitCode;
  }
}
