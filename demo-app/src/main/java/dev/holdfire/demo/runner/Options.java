package dev.holdfire.demo.runner;

import java.util.ArrayList;
import java.util.List;

/** The demo's command line. */
record Options(boolean help, boolean showLog, String agentArguments) {
  static final String USAGE =
      """
      Usage: demo-app/run [--log] [setting=value ...]

        --log          Also print what the agent logged.
        setting=value  An agent argument for the guarded run, such as mode=observe or max-attempts=5.

      Exits with 0 if every guarded story went as promised, 1 if not, and 2 if it could not start.
      """;

  /** Throws {@link IllegalArgumentException} for what it does not know. */
  static Options parse(String... arguments) {
    boolean help = false;
    boolean showLog = false;
    List<String> settings = new ArrayList<>();
    for (String argument : arguments) {
      switch (argument) {
        case "-h", "--help" -> help = true;
        case "--log" -> showLog = true;
        default -> {
          if (argument.startsWith("-") || !argument.contains("=")) {
            throw new IllegalArgumentException("Unknown argument: " + argument);
          }
          settings.add(argument);
        }
      }
    }
    return new Options(help, showLog, String.join(",", settings));
  }
}
