package dev.holdfire.agent.log;

import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadFactory;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Timestamped lines on standard error. Never standard output: MCP servers speak there.
 *
 * <p>Lines are written at once until {@link #writeInBackground} is called, so those of the command
 * line and of a start that fails keep their place among other output.
 */
public final class Log {
  private static final int MAX_LINE = 2_000;
  private static final int MAX_DATA_LINE = 1_000_000;
  private static final int MAX_QUEUED_CHARS = 1_000_000;
  private static final Duration PATIENCE = Duration.ofSeconds(1);
  private static final int MAX_REMEMBERED = 10_000;
  private static final DateTimeFormatter TIME =
      new DateTimeFormatterBuilder().appendInstant(3).toFormatter(Locale.ROOT);
  private static final RateLimit RATE = new RateLimit(System::nanoTime);
  private static final Set<String> SAID = ConcurrentHashMap.newKeySet();

  private static volatile @Nullable LogQueue queue;
  private static volatile @Nullable LogRelay relay;

  private Log() {}

  /** From now on no caller waits for standard error. Call {@link #flush} before the JVM ends. */
  public static synchronized void writeInBackground(ThreadFactory threads) {
    if (queue == null) {
      LogQueue started = new LogQueue(MAX_QUEUED_CHARS, Log::lineAboutDropped);
      threads.newThread(started::writeForEver).start();
      queue = started;
    }
  }

  /** From now on the lines that are written in the background are offered there first. */
  public static void relayTo(LogRelay destination) {
    relay = destination;
  }

  /** For the exit, after which no line can wait for the application's log to become ready. */
  public static void stopHolding() {
    LogRelay destination = relay;
    if (destination != null) {
      destination.stopHolding();
    }
  }

  /** Waits for the lines logged so far, unless standard error is blocked. */
  public static void flush() {
    LogRelay destination = relay;
    if (destination == null || !destination.isHolding()) {
      flush(PATIENCE);
    }
  }

  /** Returns false if it gave up, because standard error took no line for that long. */
  public static boolean flush(Duration patience) {
    LogQueue waiting = queue;
    // The thread that ends the JVM may have been interrupted before.
    boolean wasInterrupted = Thread.interrupted();
    try {
      return waiting == null || waiting.flush(patience);
    } catch (InterruptedException e) {
      wasInterrupted = true;
      return false;
    } finally {
      if (wasInterrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  public static void info(String text) {
    print("INFO", text, null);
  }

  /** For a line that people are to paste, which therefore has no time or level before it. */
  public static void bare(String text) {
    emit(oneLine(text, MAX_DATA_LINE), () -> false);
  }

  /**
   * For what the user asked to have printed, which is neither rate-limited nor short. It waits for
   * standard error so that none is dropped: call it only on a thread of the agent.
   */
  public static void data(String text) {
    LogQueue.write(System.err, line("INFO", text, MAX_DATA_LINE));
  }

  public static void error(String text) {
    print("ERROR", text, null);
  }

  /** For a fact about the application's code or settings, which does not change. */
  public static void warnOnce(String text) {
    if (SAID.size() >= MAX_REMEMBERED) {
      warn("code", () -> text);
    } else if (SAID.add(text)) {
      print("WARN", text, null);
    }
  }

  /** Rate-limited by topic, so that a flood of one event does not hide another. */
  public static void warn(String topic, Supplier<String> text) {
    limited("WARN", topic, null, text);
  }

  /** The same for a call that is not, or no longer, the one that this thread is in. */
  public static void warn(String topic, Supplier<LogSubject> call, Supplier<String> text) {
    limited("WARN", topic, call, text);
  }

  /** Rate-limited like {@link #warn}. */
  public static void info(String topic, Supplier<String> text) {
    limited("INFO", topic, null, text);
  }

  public static void info(String topic, Supplier<LogSubject> call, Supplier<String> text) {
    limited("INFO", topic, call, text);
  }

  /** A fault in the agent itself. Its message is left out, as it could quote an argument. */
  public static void fault(String consequence, Throwable fault) {
    limited("ERROR", "fault", null, () -> describe(consequence, fault));
  }

  /** The same for a fault that would come again in the same way each time. */
  public static void faultOnce(String consequence, Throwable fault) {
    if (SAID.size() >= MAX_REMEMBERED || SAID.add(describe(consequence, fault))) {
      fault(consequence, fault);
    }
  }

  private static String describe(String consequence, Throwable fault) {
    StackTraceElement[] trace = fault.getStackTrace();
    String where = trace.length == 0 ? "" : " at " + trace[0];
    return consequence + " (" + fault.getClass().getName() + where + ")";
  }

  private static void limited(
      String level, String topic, @Nullable Supplier<LogSubject> call, Supplier<String> text) {
    long dropped = RATE.admit(topic);
    if (dropped != RateLimit.DROP) {
      print(
          level, text.get() + (dropped == 0 ? "" : " [" + dropped + " like this left out]"), call);
    }
  }

  private static void print(String level, String text, @Nullable Supplier<LogSubject> call) {
    LogRelay.Line relayed = relayed(level, text, call);
    if (relayed == null) {
      emit(line(level, text, MAX_LINE), () -> false);
    } else {
      emit(line(level, relayed.text(), MAX_DATA_LINE), relayed.delivery());
    }
  }

  private static LogRelay.@Nullable Line relayed(
      String level, String text, @Nullable Supplier<LogSubject> call) {
    LogRelay destination = relay;
    try {
      return destination == null
          ? null
          : destination.prepare(level, oneLine(text, MAX_LINE), call == null ? null : call.get());
    } catch (RuntimeException | LinkageError brokenLogger) {
      return null;
    }
  }

  private static void emit(String line, BooleanSupplier delivery) {
    LogQueue waiting = queue;
    if (waiting == null) {
      LogQueue.write(System.err, line);
    } else {
      waiting.add(System.err, line, delivery);
    }
  }

  private static String lineAboutDropped(long count) {
    String text = "Log lines were dropped here, as standard error was not being read: " + count;
    return line("WARN", text, MAX_LINE);
  }

  private static String line(String level, String text, int maxLength) {
    return TIME.format(Instant.now()) + " holdfire " + level + " " + oneLine(text, maxLength);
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
