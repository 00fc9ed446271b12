package dev.holdfire.agent.log;

import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** Timestamped lines on standard error. Never standard output: MCP servers speak there. */
public final class Log {
  private static final int MAX_LINE = 2_000;
  private static final int MAX_DATA_LINE = 1_000_000;
  private static final int MAX_REMEMBERED = 10_000;
  private static final DateTimeFormatter TIME =
      new DateTimeFormatterBuilder().appendInstant(3).toFormatter(Locale.ROOT);
  private static final RateLimit RATE = new RateLimit(System::nanoTime);
  private static final Set<String> SAID = ConcurrentHashMap.newKeySet();

  private Log() {}

  public static void info(String text) {
    print("INFO", text);
  }

  /** For what the user asked to have printed, which is neither rate-limited nor short. */
  public static void data(String text) {
    print("INFO", text, MAX_DATA_LINE);
  }

  public static void error(String text) {
    print("ERROR", text);
  }

  /** For a fact about the application's code or settings, which does not change. */
  public static void warnOnce(String text) {
    if (SAID.size() >= MAX_REMEMBERED) {
      warn("code", () -> text);
    } else if (SAID.add(text)) {
      print("WARN", text);
    }
  }

  /** Rate-limited by topic, so that a flood of one event does not hide another. */
  public static void warn(String topic, Supplier<String> text) {
    limited("WARN", topic, text);
  }

  /** Rate-limited like {@link #warn}. */
  public static void info(String topic, Supplier<String> text) {
    limited("INFO", topic, text);
  }

  /** A fault in the agent itself. Its message is left out, as it could quote an argument. */
  public static void fault(String consequence, Throwable fault) {
    limited(
        "ERROR",
        "fault",
        () -> {
          StackTraceElement[] trace = fault.getStackTrace();
          String where = trace.length == 0 ? "" : " at " + trace[0];
          return consequence + " (" + fault.getClass().getName() + where + ")";
        });
  }

  private static void limited(String level, String topic, Supplier<String> text) {
    long dropped = RATE.admit(topic);
    if (dropped != RateLimit.DROP) {
      print(level, text.get() + (dropped == 0 ? "" : " [" + dropped + " like this left out]"));
    }
  }

  private static void print(String level, String text) {
    print(level, text, MAX_LINE);
  }

  private static void print(String level, String text, int maxLength) {
    String line =
        TIME.format(Instant.now()) + " holdfire " + level + " " + oneLine(text, maxLength);
    try {
      System.err.println(line);
    } catch (RuntimeException brokenStream) {
      // The application replaced standard error, and there is nowhere else to say so.
    }
  }

  /** Escapes what could forge a line or drive a terminal, and cuts what is too long. */
  public static String oneLine(String text, int maxLength) {
    StringBuilder line = new StringBuilder();
    for (int i = 0; i < Math.min(text.length(), maxLength); i++) {
      char c = text.charAt(i);
      switch (Character.getType(c)) {
        case Character.CONTROL,
            Character.FORMAT,
            Character.LINE_SEPARATOR,
            Character.PARAGRAPH_SEPARATOR ->
            line.append("\\u").append(Integer.toHexString(0x10000 | c), 1, 5);
        default -> line.append(c);
      }
    }
    return text.length() > maxLength ? line + "..." : line.toString();
  }
}
