package dev.holdfire.agent.config;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.TreeSet;

/** Gathers assignments from all places, in order of precedence, and checks every one. */
final class SettingsReader {
  /** A comma or semicolon ends an argument only before another key, so that values can be lists. */
  private static final String BETWEEN_ARGUMENTS =
      "[,;](?=\\s*(?:[\\w.-]+\\s*|(?i:(?:holdfire\\.)?tool\\.)[^,;=]+)=)";

  private final List<List<Assignment>> places = new ArrayList<>();

  SettingsReader(String arguments, Properties system, Map<String, String> environment) {
    addPlace(fromArguments(arguments));
    addPlace(fromSystemProperties(system));
    addPlace(Environment.read(environment));
    List<Assignment> config = given(Setting.CONFIG);
    if (!config.isEmpty()) {
      addPlace(SettingsFile.read(config.get(config.size() - 1)));
    }
  }

  /** Within one place the last assignment wins, as in any properties file. */
  <T> T get(Setting<T> setting) {
    List<Assignment> given = given(setting);
    return given.isEmpty() ? setting.defaultValue() : parse(setting, given.get(given.size() - 1));
  }

  ToolRules toolRules() {
    // Lines of rules add up: to let the last one win would unguard writes in silence.
    List<Rule> rules = new ArrayList<>();
    for (Setting<List<Rule>> list : List.of(Setting.MUTATING, Setting.READ_ONLY)) {
      given(list).forEach(assignment -> rules.addAll(parse(list, assignment)));
    }
    List<ToolSetting> settings = new ArrayList<>();
    for (List<Assignment> place : places) {
      int end = settings.size();
      place.forEach(line -> line.toolSetting().ifPresent(setting -> settings.add(end, setting)));
    }
    return new ToolRules(rules.stream().distinct().toList(), settings);
  }

  /** Those of the first place that has any. */
  private List<Assignment> given(Setting<?> setting) {
    for (List<Assignment> place : places) {
      List<Assignment> found = place.stream().filter(a -> a.key().equals(setting.key())).toList();
      if (!found.isEmpty()) {
        return found;
      }
    }
    return List.of();
  }

  private void addPlace(List<Assignment> place) {
    for (Assignment assignment : place) {
      parse(assignment.setting().orElseThrow(() -> unknown(assignment)), assignment);
    }
    places.add(place);
  }

  private static <T> T parse(Setting<T> setting, Assignment assignment) {
    try {
      return setting.parser().apply(assignment.value());
    } catch (IllegalArgumentException fix) {
      throw new SettingsException(
          "Bad value \"%s\" for holdfire.%s in %s: %s."
              .formatted(
                  Secrets.shown(assignment.value()),
                  assignment.shownKey(),
                  assignment.place(),
                  fix.getMessage()));
    }
  }

  private static SettingsException unknown(Assignment assignment) {
    String key = assignment.bareKey();
    int firstDot = key.indexOf('.');
    int lastDot = key.lastIndexOf('.');
    String meant;
    String known;
    if (firstDot > 0 && Spelling.distance(key.substring(0, firstDot), "tool") <= 1) {
      boolean hasName = lastDot > firstDot + 1;
      String option = Spelling.nearest(key.substring(lastDot + 1), keys(ToolSetting.OPTIONS));
      String name = hasName ? Secrets.shown(key.substring(firstDot + 1, lastDot)) : "<name>";
      meant = ToolSetting.PREFIX + name + "." + option;
      known = "A tool's options are: " + String.join(", ", keys(ToolSetting.OPTIONS));
    } else {
      meant = Spelling.nearest(key, keys(Setting.ALL));
      known =
          "The settings are: " + String.join(", ", keys(Setting.ALL)) + ", tool.<name>.<option>";
    }
    return new SettingsException(
        "Unknown setting holdfire.%s in %s. Did you mean holdfire.%s? %s."
            .formatted(assignment.shownKey(), assignment.place(), meant, known));
  }

  private static List<String> keys(List<Setting<?>> settings) {
    return settings.stream().map(Setting::key).toList();
  }

  private static List<Assignment> fromArguments(String arguments) {
    List<Assignment> found = new ArrayList<>();
    boolean followsPassword = false;
    for (String argument : arguments.split(BETWEEN_ARGUMENTS, -1)) {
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

  private static List<Assignment> fromSystemProperties(Properties system) {
    return new TreeSet<>(system.stringPropertyNames())
        .stream()
            .filter(Assignment::hasPrefix)
            .map(key -> new Assignment(key, system.getProperty(key), "the system properties"))
            .toList();
  }
}
