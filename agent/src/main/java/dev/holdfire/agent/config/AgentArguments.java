package dev.holdfire.agent.config;

import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** Settings as the text after {@code -javaagent:holdfire-agent.jar=}. */
public final class AgentArguments {
  /** A comma or semicolon ends an argument only before another key, so that values can be lists. */
  private static final String BETWEEN =
      "[,;](?=\\s*(?:[\\w.-]+\\s*|(?i:(?:holdfire\\.)?tool\\.)[^,;=]+)=)";

  private AgentArguments() {}

  /**
   * Joins arguments for a JVM that has another working directory.
   *
   * @throws SettingsException if one has no value, or names a bad ledger
   */
  public static String withAbsolutePaths(List<String> arguments) {
    return arguments.stream()
        .flatMap(argument -> read(argument).stream())
        .map(assignment -> assignment.writtenKey() + "=" + absolute(assignment))
        .collect(Collectors.joining(","));
  }

  static List<Assignment> read(String arguments) {
    List<Assignment> found = new ArrayList<>();
    boolean followsPassword = false;
    for (String argument : arguments.split(BETWEEN, -1)) {
      String[] keyAndValue = argument.split("=", 2);
      if (keyAndValue.length == 2) {
        Assignment assignment =
            new Assignment(keyAndValue[0], keyAndValue[1], "the agent arguments");
        if (followsPassword && assignment.setting().isEmpty()) {
          throw new SettingsException(
              "An unknown setting follows the password in the agent arguments. If it is part of the"
                  + " password, percent-encode its commas and semicolons.");
        }
        followsPassword = argument.matches("(?is).*[?&]password=[^&]*");
        found.add(assignment);
      } else if (!argument.isBlank()) {
        throw new SettingsException(
            "\"%s\" in the agent arguments has no value: write key=value, as in mode=observe."
                .formatted(Secrets.shown(argument)));
      }
    }
    return found;
  }

  private static String absolute(Assignment assignment) {
    String value = assignment.value();
    if (assignment.key().equals(Setting.CONFIG.key()) && !value.isEmpty()) {
      return new File(value).getAbsolutePath();
    }
    if (assignment.key().equals(Setting.LEDGER.key())) {
      LedgerLocation ledger = assignment.parseAs(Setting.LEDGER);
      if (ledger.store() == LedgerLocation.Store.SQLITE) {
        return "sqlite:" + new File(ledger.address()).getAbsolutePath();
      }
    }
    return assignment.writtenValue();
  }
}
