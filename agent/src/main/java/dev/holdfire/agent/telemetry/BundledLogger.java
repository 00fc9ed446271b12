package dev.holdfire.agent.telemetry;

import dev.holdfire.agent.log.Log;
import java.text.MessageFormat;
import java.util.logging.Handler;
import java.util.logging.Level;
import org.jspecify.annotations.Nullable;

/**
 * The build puts this in the place of the JDK's logger throughout the bundled libraries. The
 * application may send that one to standard output, or may not have configured it yet.
 */
public final class BundledLogger {
  private static final BundledLogger INSTANCE = new BundledLogger();

  private BundledLogger() {}

  public static BundledLogger getLogger(String name) {
    return INSTANCE;
  }

  public boolean isLoggable(Level level) {
    return level.intValue() >= Level.WARNING.intValue();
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
    if (isLoggable(level)) {
      Log.warn("OpenTelemetry", () -> "OpenTelemetry: " + withoutPasswords(message));
    }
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

  static String describe(Throwable error) {
    return withoutPasswords(error.toString());
  }

  private static String withoutPasswords(String text) {
    return text.replaceAll("://[^/@\\s]*@", "://...@");
  }
}
