package dev.holdfire.agent.telemetry;

import dev.holdfire.agent.log.Log;
import java.text.MessageFormat;
import java.util.function.Supplier;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import org.jspecify.annotations.Nullable;

/**
 * The build puts this in the place of the JDK's logger throughout the bundled libraries. The
 * application may send that one to standard output, or may not have configured it yet.
 */
public final class BundledLogger {
  private final String name;
  private final Level threshold;

  private BundledLogger(String name, Level threshold) {
    this.name = name;
    this.threshold = threshold;
  }

  public static BundledLogger getLogger(String name) {
    // The drivers' warnings quote passwords, and the ledger reports their failures itself.
    if (name.startsWith("org.postgresql") || name.startsWith("org.sqlite")) {
      return new BundledLogger(name, Level.OFF);
    }
    boolean isConsoleExporter = name.startsWith("io.opentelemetry.exporter.logging.");
    return new BundledLogger(name, isConsoleExporter ? Level.INFO : Level.WARNING);
  }

  public String getName() {
    return name;
  }

  public boolean isLoggable(Level level) {
    return level.intValue() >= threshold.intValue();
  }

  public Handler[] getHandlers() {
    return new Handler[0];
  }

  public void fine(String message) {
    log(Level.FINE, message);
  }

  public void info(String message) {
    log(Level.INFO, message);
  }

  public void warning(String message) {
    log(Level.WARNING, message);
  }

  public void log(Level level, String message) {
    if (!isLoggable(level)) {
      return;
    }
    if (level.equals(Level.INFO)) {
      Log.data(message);
    } else {
      Log.warn("OpenTelemetry", () -> "OpenTelemetry: " + withoutPasswords(message));
    }
  }

  public void log(Level level, Supplier<String> message) {
    if (isLoggable(level)) {
      log(level, message.get());
    }
  }

  public void log(LogRecord record) {
    log(record.getLevel(), String.valueOf(record.getMessage()), record.getThrown());
  }

  public void log(Level level, String message, @Nullable Throwable error) {
    log(level, error == null ? message : message + " " + describe(error));
  }

  public void log(Level level, String pattern, @Nullable Object argument) {
    log(level, pattern, new @Nullable Object[] {argument});
  }

  public void log(Level level, String pattern, @Nullable Object[] arguments) {
    if (isLoggable(level)) {
      log(level, MessageFormat.format(pattern, arguments));
    }
  }

  public static String describe(Throwable error) {
    return withoutPasswords(error.toString());
  }

  /** The SDK quotes a bad URL or list of headers, and OkHttp the value of a bad header. */
  public static String withoutPasswords(String text) {
    return text.replaceAll("://[^/@\\s]*@", "://...@")
        .replaceAll("(?s)(headers=| value: ).*", "$1...");
  }
}
