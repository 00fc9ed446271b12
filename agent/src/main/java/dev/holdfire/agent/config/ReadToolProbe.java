package dev.holdfire.agent.config;

import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A probe that asks one of an MCP server's own read tools, and the patterns for that tool's text.
 * In a pattern, <code>${name}</code> stands for the value of one of the write's arguments.
 */
public record ReadToolProbe(String tool, @Nullable String found, @Nullable String missing) {
  static final String PREFIX = "tool:";
  private static final Pattern ARGUMENT = Pattern.compile("(?<!\\\\)\\$\\{([^{}]+)}");

  /** Null unless the probe names a tool. An empty pattern is none. */
  static @Nullable ReadToolProbe of(
      @Nullable String probe, @Nullable String found, @Nullable String missing) {
    return probe == null || !probe.startsWith(PREFIX)
        ? null
        : new ReadToolProbe(
            probe.substring(PREFIX.length()).strip(),
            "".equals(found) ? null : found,
            "".equals(missing) ? null : missing);
  }

  /** The regular expression for one write. Null if the write lacks an argument that it names. */
  public static @Nullable String filledIn(
      String pattern, Function<String, @Nullable String> arguments) {
    StringBuilder filled = new StringBuilder();
    Matcher argument = ARGUMENT.matcher(pattern);
    while (argument.find()) {
      String value = arguments.apply(argument.group(1));
      if (value == null || value.isEmpty()) {
        return null;
      }
      argument.appendReplacement(
          filled, Matcher.quoteReplacement("(?:" + Pattern.quote(value) + ")"));
    }
    return argument.appendTail(filled).toString();
  }
}
