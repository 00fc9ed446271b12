package dev.holdfire.agent.config;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The syntax of the settings file, as docs/settings.md gives it. {@link java.util.Properties} would
 * eat the backslashes of a Windows path, keep a comment after a value, and give no line numbers.
 */
final class PropertiesText {
  private static final Pattern QUOTED_OR_COMMENT = Pattern.compile("\"[^\"]*+\"|\\s#");

  /** A tool's name may have a colon in it; no other key may. */
  private static final Pattern KEY_AND_VALUE =
      Pattern.compile(
          "(?is)((?:holdfire\\.)?tool\\.[^=]*?\\.[a-z-]++(?=\\s*+[=:])|[^=:]*+)\\s*+[=:]?(.*)");

  private static final Pattern OWN_KEY = Pattern.compile("(?i)holdfire\\.[^=:]++[=:]");

  /** A rule, a URL or a class name, as opposed to a key with its value. */
  private static final Pattern LIST_ITEM =
      Pattern.compile("(?i)[\"']?(?:tool:|https?://|[^=:\\s]*[#,]|[^=:\\s]++$)[^=]*+");

  private static final Pattern ESCAPE = Pattern.compile("\\\\(?:u(\\p{XDigit}{4})|([\\\\:=#! ]))");

  private PropertiesText() {}

  static List<Assignment> parse(String text, String path) {
    // Pasted text brings no-break spaces, and files that were joined keep their byte order marks.
    List<String> lines =
        text.replaceAll("[\u00a0\ufeff]", " ").lines().map(PropertiesText::withoutComment).toList();
    List<Assignment> found = new ArrayList<>();
    int next = 0;
    while (next < lines.size()) {
      String place = "line " + (next + 1) + " of " + path;
      String first = lines.get(next++);
      if (first.isEmpty() || isComment(first)) {
        continue;
      }
      StringBuilder line = new StringBuilder(first);
      for (; next < lines.size() && !line.isEmpty(); next++) {
        String more = lines.get(next);
        if (!isComment(more)) {
          if (!continues(line, more)) {
            break;
          }
          line.setLength(line.length() - trailingBackslashes(line) % 2);
          line.append(more);
        }
      }
      Matcher parts = KEY_AND_VALUE.matcher(line);
      if (parts.matches()) {
        String value = parts.group(2).replaceFirst(",\\s*+\\\\$", "");
        found.add(new Assignment(unescape(parts.group(1)).strip(), unescape(value), place));
      }
    }
    return found;
  }

  private static boolean isComment(String line) {
    return line.startsWith("#") || line.startsWith("!");
  }

  /** A whole-line comment stays, so that it does not end a list as an empty line would. */
  private static String withoutComment(String line) {
    String text = line.strip();
    for (Matcher part = QUOTED_OR_COMMENT.matcher(text); part.find(); ) {
      if (part.group().endsWith("#")) {
        return text.substring(0, part.start()).strip();
      }
    }
    return text;
  }

  /**
   * A value goes on after a backslash, and after a comma if a list's item follows. One of
   * Holdfire's keys always begins a new setting, since the backslash may have ended a Windows
   * folder.
   */
  private static boolean continues(StringBuilder line, String next) {
    if (OWN_KEY.matcher(next).lookingAt()) {
      return false;
    }
    return trailingBackslashes(line) % 2 == 1
        || (line.charAt(line.length() - 1) == ',' && LIST_ITEM.matcher(next).matches());
  }

  private static int trailingBackslashes(StringBuilder line) {
    int count = 0;
    while (count < line.length() && line.charAt(line.length() - 1 - count) == '\\') {
      count++;
    }
    return count;
  }

  /**
   * Undoes what {@code Properties.store} adds. Text with any other backslash is a path as typed.
   */
  private static String unescape(String text) {
    if (ESCAPE.matcher(text).replaceAll("").contains("\\")) {
      return text;
    }
    return ESCAPE
        .matcher(text)
        .replaceAll(
            escape ->
                Matcher.quoteReplacement(
                    escape.group(1) == null
                        ? escape.group(2)
                        : Character.toString(Integer.parseInt(escape.group(1), 16))));
  }
}
