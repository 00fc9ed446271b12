package dev.holdfire.agent.config;

import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * A key and a value as somebody wrote them.
 *
 * @param place where, in words that follow "in"
 */
record Assignment(String writtenKey, String writtenValue, String place) {
  static final String PREFIX = "holdfire.";
  static final String VARIABLE = "the environment variable ";

  static boolean hasPrefix(String key) {
    return key.strip().regionMatches(true, 0, PREFIX, 0, PREFIX.length());
  }

  /** In lower case and without the prefix. */
  String key() {
    return bareKey().toLowerCase(Locale.ROOT);
  }

  /** Without the prefix. */
  String bareKey() {
    return writtenKey.strip().substring(hasPrefix(writtenKey) ? PREFIX.length() : 0);
  }

  /** For a message. A tool's name keeps its capitals. */
  String shownKey() {
    return Secrets.shown(key().startsWith(ToolSetting.PREFIX) ? bareKey() : key());
  }

  boolean isVariable() {
    return place.startsWith(VARIABLE);
  }

  /** Without the spaces, quotes and trailing comma that people leave around it. */
  String value() {
    String value = writtenValue.replace('\u00a0', ' ').strip();
    value = value.endsWith(",") ? value.substring(0, value.length() - 1).strip() : value;
    boolean isQuoted = value.matches("(?s)\".*\"|'.*'|\u201c.*\u201d|\u2018.*\u2019");
    return isQuoted ? value.substring(1, value.length() - 1).strip() : value;
  }

  <T> T parseAs(Setting<T> setting) {
    try {
      return setting.parser().apply(value());
    } catch (IllegalArgumentException fix) {
      throw new SettingsException(
          "Bad value \"%s\" for holdfire.%s in %s: %s."
              .formatted(Secrets.shown(value()), shownKey(), place, fix.getMessage()));
    }
  }

  /** The setting, or the option of a tool, that the key names. */
  Optional<Setting<?>> setting() {
    return named(key(), Setting.ALL)
        .or(() -> named(key(), IntegrationName.SETTINGS))
        .or(() -> toolSetting().map(ToolSetting::option));
  }

  /** The name is all between {@code tool.} and the option, so it may have dots itself. */
  Optional<ToolSetting> toolSetting() {
    String key = bareKey();
    int start = ToolSetting.PREFIX.length();
    if (key().startsWith(ToolSetting.PREFIX)) {
      for (int dot = key.indexOf('.', start + 1); dot >= 0; dot = key.indexOf('.', dot + 1)) {
        Optional<Setting<?>> option = named(key.substring(dot + 1), ToolSetting.OPTIONS);
        if (option.isPresent()) {
          String tool = Spelling.composed(key.substring(start, dot));
          return Optional.of(new ToolSetting(tool, option.get(), this));
        }
      }
    }
    return Optional.empty();
  }

  private static Optional<Setting<?>> named(String key, List<Setting<?>> settings) {
    return settings.stream().filter(setting -> setting.key().equalsIgnoreCase(key)).findFirst();
  }
}
