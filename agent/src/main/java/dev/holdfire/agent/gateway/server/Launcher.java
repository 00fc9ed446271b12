package dev.holdfire.agent.gateway.server;

import static java.util.Objects.requireNonNullElse;

import dev.holdfire.agent.log.Log;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Starts the processes of one command. The first starts at once, to show that the command can. */
public final class Launcher {
  private final List<String> command;
  private @Nullable ProcessServer first;

  /** The command has not started. The message leaves out its arguments, which may be secret. */
  public static final class NotStarted extends Exception {
    private static final long serialVersionUID = 1L;

    NotStarted(String program, IOException fault) {
      super(
          "Cannot start \"%s\": %s. Give the program's full path, and each argument apart."
              .formatted(
                  Log.oneLine(program.replaceFirst("(?s)(=|\\s+-).*", "$1..."), 200),
                  String.valueOf(requireNonNullElse(fault.getCause(), fault).getMessage())
                      .strip()));
    }
  }

  public Launcher(List<String> command) throws NotStarted {
    this.command = command;
    this.first = start();
  }

  public synchronized ProcessServer next() throws NotStarted {
    ProcessServer next = first != null ? first : start();
    first = null;
    return next;
  }

  private ProcessServer start() throws NotStarted {
    try {
      return new ProcessServer(command);
    } catch (IOException fault) {
      throw new NotStarted(command.get(0), fault);
    }
  }
}
