package dev.holdfire.agent.config;

import dev.holdfire.agent.log.Log;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Settings as environment variables. */
final class Environment {
  private static final String PREFIX = "HOLDFIRE_";
  private static final String TOOL = PREFIX + "TOOL_";
  private static final String INTEGRATION = PREFIX + "INTEGRATION_";

  private Environment() {}

  /** An unknown variable only warns: Kubernetes sets HOLDFIRE_PORT for a service of that name. */
  static List<Assignment> read(Map<String, String> environment) {
    List<Assignment> found = new ArrayList<>();
    new TreeMap<>(environment)
        .forEach(
            (name, value) -> {
              String upper = name.toUpperCase(Locale.ROOT);
              // Deployment templates leave unset variables empty.
              if (!upper.startsWith(PREFIX) || value.isBlank()) {
                return;
              }
              String key = upper.startsWith(INTEGRATION) ? keyOfSwitch(upper, value) : keyOf(upper);
              if (key != null) {
                found.add(new Assignment(key, value, Assignment.VARIABLE + name));
              } else {
                Log.warnOnce(
                    "Ignoring the unknown environment variable %s. Did you mean %s?"
                        .formatted(name, nearest(upper)));
              }
            });
    return found;
  }

  /** Only a switch has the value on or off, so with either an unknown name is an error. */
  private static @Nullable String keyOfSwitch(String variable, String value) {
    String name = variable.substring(INTEGRATION.length()).replace('_', '-');
    Assignment given = new Assignment(IntegrationName.PREFIX + name, value, variable);
    return given.setting().isPresent() || given.value().matches("(?i)on|off") ? given.key() : null;
  }

  private static @Nullable String keyOf(String variable) {
    for (Setting<?> setting : Setting.ALL) {
      if (variable.equals(PREFIX + spelt(setting))) {
        return setting.key();
      }
    }
    for (Setting<?> option : ToolSetting.OPTIONS) {
      String ending = "_" + spelt(option);
      int nameEnd = variable.length() - ending.length();
      if (variable.startsWith(TOOL) && variable.endsWith(ending) && nameEnd > TOOL.length()) {
        return ToolSetting.PREFIX + variable.substring(TOOL.length(), nameEnd) + "." + option.key();
      }
    }
    return null;
  }

  private static String nearest(String variable) {
    List<String> known = new ArrayList<>();
    Setting.ALL.forEach(setting -> known.add(PREFIX + spelt(setting)));
    int end = variable.startsWith(TOOL) ? variable.indexOf('_', TOOL.length()) : -1;
    for (; end >= 0; end = variable.indexOf('_', end + 1)) {
      String tool = variable.substring(0, end + 1);
      ToolSetting.OPTIONS.forEach(option -> known.add(tool + spelt(option)));
    }
    return Spelling.nearest(variable, known);
  }

  private static String spelt(Setting<?> setting) {
    return setting.key().toUpperCase(Locale.ROOT).replace('.', '_').replace('-', '_');
  }
}
