package dev.holdfire.agent.config;

import dev.holdfire.agent.log.Log;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import java.util.TreeSet;

/** Gathers assignments from all places, in order of precedence, and checks every one. */
final class SettingsReader {
  private static final String VARIABLE_PREFIX = "HOLDFIRE_";
  private static final int MAX_SHOWN = 80;

  private final List<Assignment> assignments = new ArrayList<>();

  SettingsReader(String arguments, Properties system, Map<String, String> environment) {
    addPlace(fromArguments(arguments));
    addPlace(fromSystemProperties(system));
    addPlace(fromEnvironment(environment));
    for (Assignment assignment : assignments) {
      if (assignment.key().equals(Setting.CONFIG.key())) {
        addPlace(SettingsFile.read(assignment));
        break;
      }
    }
  }

  <T> T get(Setting<T> setting) {
    for (Assignment assignment : assignments) {
      if (assignment.key().equals(setting.key())) {
        return parse(setting, assignment);
      }
    }
    return setting.defaultValue();
  }

  /** Within one place the last assignment wins, as in any properties file. */
  private void addPlace(List<Assignment> place) {
    int end = assignments.size();
    for (Assignment assignment : place) {
      parse(assignment.setting().orElseThrow(() -> unknown(assignment)), assignment);
      assignments.add(end, assignment);
    }
  }

  private static <T> T parse(Setting<T> setting, Assignment assignment) {
    try {
      return setting.parser().apply(assignment.value());
    } catch (IllegalArgumentException fix) {
      throw new SettingsException(
          "Bad value \"%s\" for holdfire.%s in %s: %s."
              .formatted(
                  shown(assignment.value()), setting.key(), assignment.place(), fix.getMessage()));
    }
  }

  /** Cuts a URL before the parts that may hold a password. */
  private static String shown(String value) {
    return Log.oneLine(value.replaceFirst("(?is)(://|[?;&]|passw).*", "$1..."), MAX_SHOWN);
  }

  private static SettingsException unknown(Assignment assignment) {
    return new SettingsException(
        "Unknown setting holdfire.%s in %s. Did you mean holdfire.%s? The settings are: %s."
            .formatted(
                shown(assignment.key()),
                assignment.place(),
                nearest(assignment.key()).key(),
                String.join(", ", Setting.ALL.stream().map(Setting::key).toList())));
  }

  /** A comma or semicolon ends an argument only before another key, so that values can be lists. */
  private static List<Assignment> fromArguments(String arguments) {
    List<Assignment> found = new ArrayList<>();
    for (String argument : arguments.split("[,;](?=\\s*[\\w.-]+\\s*=)", -1)) {
      String[] keyAndValue = argument.split("=", 2);
      if (keyAndValue.length == 2) {
        found.add(new Assignment(keyAndValue[0], keyAndValue[1], "the agent arguments"));
      } else if (!argument.isBlank()) {
        throw new SettingsException(
            "\"%s\" in the agent arguments has no value: write key=value, as in mode=observe."
                .formatted(shown(argument)));
      }
    }
    return found;
  }

  private static List<Assignment> fromSystemProperties(Properties system) {
    return new TreeSet<>(system.stringPropertyNames())
        .stream()
            .filter(Assignment::hasPrefix)
            .map(key -> new Assignment(key, system.getProperty(key), "the system properties"))
            .toList();
  }

  /** An unknown variable only warns: Kubernetes sets HOLDFIRE_PORT for a service of that name. */
  private static List<Assignment> fromEnvironment(Map<String, String> environment) {
    List<Assignment> found = new ArrayList<>();
    new TreeMap<>(environment)
        .forEach(
            (name, value) -> {
              String upper = name.toUpperCase(Locale.ROOT);
              // Deployment templates leave unset variables empty.
              if (!upper.startsWith(VARIABLE_PREFIX) || value.isBlank()) {
                return;
              }
              String bare = name.substring(VARIABLE_PREFIX.length()).toLowerCase(Locale.ROOT);
              Setting<?> setting = nearest(bare.replace('_', '-'));
              if (variable(setting).equals(upper)) {
                found.add(new Assignment(setting.key(), value, "the environment variable " + name));
              } else {
                Log.warnOnce(
                    "Ignoring the unknown environment variable %s. Did you mean %s?"
                        .formatted(name, variable(setting)));
              }
            });
    return found;
  }

  private static String variable(Setting<?> setting) {
    return VARIABLE_PREFIX + setting.key().toUpperCase(Locale.ROOT).replaceAll("[.-]", "_");
  }

  private static Setting<?> nearest(String key) {
    return Setting.ALL.stream()
        .min(Comparator.comparingInt(setting -> editDistance(key, setting.key())))
        .orElseThrow();
  }

  private static int editDistance(String from, String to) {
    int[] row = new int[to.length() + 1];
    Arrays.setAll(row, j -> j);
    for (int i = 1; i <= from.length(); i++) {
      int diagonal = row[0];
      row[0] = i;
      for (int j = 1; j <= to.length(); j++) {
        int replaced = diagonal + (from.charAt(i - 1) == to.charAt(j - 1) ? 0 : 1);
        diagonal = row[j];
        row[j] = Math.min(replaced, 1 + Math.min(row[j], row[j - 1]));
      }
    }
    return row[to.length()];
  }
}
