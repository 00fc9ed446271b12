package dev.holdfire.agent.config;

import dev.holdfire.agent.log.Log;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Gathers assignments from all places, in order of precedence, and checks every one. */
final class SettingsReader {
  private final List<List<Assignment>> places = new ArrayList<>();
  private ToolRules.@Nullable File file;

  SettingsReader(String arguments, Properties system, Map<String, String> environment) {
    addPlace(AgentArguments.read(arguments));
    addPlace(fromSystemProperties(system));
    addPlace(Environment.read(environment));
    List<Assignment> config = given(Setting.CONFIG);
    if (!config.isEmpty()) {
      Assignment named = config.get(config.size() - 1);
      List<Assignment> lines = SettingsFile.read(named);
      addPlace(lines);
      Set<String> rules = Set.of(Setting.MUTATING.key(), Setting.READ_ONLY.key());
      boolean hasOthers = lines.stream().anyMatch(line -> !rules.contains(line.key()));
      file = named.value().isEmpty() ? null : new ToolRules.File(named.value(), hasOthers);
    }
  }

  /** For a command with a default of its own, which every place overrules. */
  void addDefault(Setting<?> setting, String value) {
    addPlace(List.of(new Assignment(setting.key(), value, "the defaults")));
  }

  /** Within one place the last assignment wins, as in any properties file. */
  <T> T get(Setting<T> setting) {
    List<Assignment> given = given(setting);
    return given.isEmpty() ? setting.defaultValue() : given.get(given.size() - 1).parseAs(setting);
  }

  ToolRules toolRules() {
    // Lines of rules add up: to let the last one win would unguard writes in silence.
    List<Rule> rules = new ArrayList<>();
    for (Setting<List<Rule>> list : List.of(Setting.MUTATING, Setting.READ_ONLY)) {
      given(list).forEach(assignment -> rules.addAll(assignment.parseAs(list)));
      warnOfOverruled(list, rules);
    }
    List<ToolSetting> settings = new ArrayList<>();
    for (List<Assignment> place : places) {
      int end = settings.size();
      place.forEach(line -> line.toolSetting().ifPresent(setting -> settings.add(end, setting)));
    }
    return new ToolRules(rules.stream().distinct().toList(), settings, file);
  }

  private void warnOfOverruled(Setting<List<Rule>> list, List<Rule> inForce) {
    Set<Rule> kept = Set.copyOf(inForce);
    for (List<Assignment> place : places) {
      for (Assignment line : place) {
        if (line.key().equals(list.key()) && !kept.containsAll(line.parseAs(list))) {
          Log.warnOnce(
              "Ignoring holdfire.%s in %s: the one in %s replaces it. List all in one place."
                  .formatted(list.key(), line.place(), given(list).get(0).place()));
        }
      }
    }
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
      assignment.parseAs(assignment.setting().orElseThrow(() -> unknown(assignment)));
    }
    places.add(place);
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
    } else if (firstDot > 0 && Spelling.distance(key.substring(0, firstDot), "integration") <= 1) {
      meant = Spelling.nearest(key, keys(IntegrationName.SETTINGS));
      known =
          "The integrations are: "
              + String.join(", ", keys(IntegrationName.SETTINGS))
                  .replace(IntegrationName.PREFIX, "");
    } else {
      meant = Spelling.nearest(key, keys(Setting.ALL));
      known =
          "The settings are: "
              + String.join(", ", keys(Setting.ALL))
              + ", integration.<name>, tool.<name>.<option>";
    }
    return new SettingsException(
        "Unknown setting holdfire.%s in %s. Did you mean holdfire.%s? %s."
            .formatted(assignment.shownKey(), assignment.place(), meant, known));
  }

  private static List<String> keys(List<Setting<?>> settings) {
    return settings.stream().map(Setting::key).toList();
  }

  private static List<Assignment> fromSystemProperties(Properties system) {
    return new TreeSet<>(system.stringPropertyNames())
        .stream()
            .filter(Assignment::hasPrefix)
            .map(key -> new Assignment(key, system.getProperty(key), "the system properties"))
            .toList();
  }
}
