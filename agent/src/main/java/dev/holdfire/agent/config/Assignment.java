package dev.holdfire.agent.config;

import java.util.Locale;
import java.util.Optional;

/**
 * A key and a value as somebody wrote them.
 *
 * @param place where, in words that follow "in"
 */
record Assignment(String writtenKey, String writtenValue, String place) {
  static final String PREFIX = "holdfire.";

  static boolean hasPrefix(String key) {
    return key.strip().regionMatches(true, 0, PREFIX, 0, PREFIX.length());
  }

  /** In lower case and without the prefix. */
  String key() {
    String key = writtenKey.strip().toLowerCase(Locale.ROOT);
    return hasPrefix(key) ? key.substring(PREFIX.length()) : key;
  }

  /** Without the spaces, quotes and trailing comma that people leave around it. */
  String value() {
    String value = writtenValue.replace('\u00a0', ' ').strip();
    value = value.endsWith(",") ? value.substring(0, value.length() - 1).strip() : value;
    boolean isQuoted = value.matches("(?s)\".*\"|'.*'");
    return isQuoted ? value.substring(1, value.length() - 1).strip() : value;
  }

  Optional<Setting<?>> setting() {
    return Setting.ALL.stream().filter(setting -> setting.key().equals(key())).findFirst();
  }
}
