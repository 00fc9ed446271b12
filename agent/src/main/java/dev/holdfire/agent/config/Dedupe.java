package dev.holdfire.agent.config;

import java.time.Duration;
import java.util.function.Function;

/** When an identical call gets the result of a success: for some time, or within one turn. */
public record Dedupe(Duration time, boolean isWithinTurn) {
  public static final Dedupe NEVER = new Dedupe(Duration.ZERO, false);

  /**
   * Reads {@code turn}, or else a duration.
   *
   * @throws IllegalArgumentException whose message is the fix
   */
  public static Dedupe parse(String text, Function<String, Duration> duration) {
    if (text.strip().equalsIgnoreCase("turn")) {
      return new Dedupe(Duration.ZERO, true);
    }
    try {
      return text.isEmpty() ? NEVER : new Dedupe(duration.apply(text), false);
    } catch (IllegalArgumentException fix) {
      throw new IllegalArgumentException(fix.getMessage() + ", or use turn", fix);
    }
  }
}
