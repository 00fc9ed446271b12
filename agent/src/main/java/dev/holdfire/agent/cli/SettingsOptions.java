package dev.holdfire.agent.cli;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options by which a command takes settings. */
public final class SettingsOptions {
  @Option(names = "--config", paramLabel = "<file>", description = "The settings file.")
  private @Nullable String config;

  @Option(
      names = "--set",
      paramLabel = "<key=value>",
      description = "A setting, as in the agent's arguments.")
  private List<String> assignments = new ArrayList<>();

  /** As agent arguments. */
  public List<String> arguments() {
    List<String> arguments = new ArrayList<>(assignments);
    if (config != null) {
      arguments.add("config=" + config);
    }
    return arguments;
  }
}
