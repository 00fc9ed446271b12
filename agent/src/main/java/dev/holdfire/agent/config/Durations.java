package dev.holdfire.agent.config;

import java.math.BigDecimal;
import java.time.Duration;
import java.time.format.DateTimeParseException;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Durations as settings and annotations write them. */
public final class Durations {
  /** Longer than any clock here can count. */
  public static final Duration FOREVER = Duration.ofNanos(Long.MAX_VALUE);

  private static final Duration LONGEST = Duration.ofDays(36_500);
  private static final Pattern SHORT_FORM =
      Pattern.compile("(\\d{1,15}(?:\\.\\d{1,9})?) *([a-z]*)");
  private static final Map<String, Duration> UNITS =
      Map.of(
          "ms", Duration.ofMillis(1),
          "s", Duration.ofSeconds(1),
          "m", Duration.ofMinutes(1),
          "h", Duration.ofHours(1),
          "d", Duration.ofDays(1));
  private static final String FORMS = "write it like 500ms, 30s, 10m, 24h, 7d or PT30S";

  private Durations() {}

  /**
   * Reads a duration of zero or more.
   *
   * @throws IllegalArgumentException whose message is the fix
   */
  public static Duration parse(String text) {
    String value = text.strip().toLowerCase(Locale.ROOT);
    Matcher form = SHORT_FORM.matcher(value);
    try {
      Duration duration =
          form.matches() ? scale(form.group(1), form.group(2)) : Duration.parse(value);
      if (!duration.isNegative() && duration.compareTo(LONGEST) <= 0) {
        return duration;
      }
    } catch (DateTimeParseException e) {
      throw new IllegalArgumentException(FORMS, e);
    }
    throw new IllegalArgumentException("use a duration between 0 and 36500d");
  }

  /** Like {@link #parse}, where zero would turn a guard off or refuse every retry. */
  public static Duration parsePositive(String text) {
    Duration duration = parse(text);
    if (duration.isZero()) {
      throw new IllegalArgumentException("use a duration above zero, such as 30s");
    }
    return duration;
  }

  private static Duration scale(String number, String unitName) {
    Duration unit = UNITS.get(unitName);
    if (unit == null) {
      throw new IllegalArgumentException(
          unitName.isEmpty() ? "add a unit (ms, s, m, h or d), as in " + number + "s" : FORMS);
    }
    BigDecimal nanos = new BigDecimal(number).multiply(BigDecimal.valueOf(unit.toNanos()));
    return Duration.ofNanos(nanos.min(BigDecimal.valueOf(Long.MAX_VALUE)).longValue());
  }
}
