package dev.holdfire.agent.telemetry.joined;

import dev.holdfire.agent.telemetry.signal.Logging;
import java.util.Iterator;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.slf4j.ILoggerFactory;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.MDC;
import org.slf4j.helpers.SubstituteLoggerFactory;

/**
 * Writes through the application's SLF4J. An {@link Adapters adapter}, also because Log4j chooses
 * its configuration by the class loader of whoever asks for a logger.
 */
public final class Slf4jLogging implements Logging {
  private @Nullable Loggers loggers;

  private record Loggers(ILoggerFactory factory, Logger own, Logger root) {}

  /** Spring Boot denies every event until it has set logging up, and so does a stopped Log4j. */
  @Override
  public boolean takesLines() {
    Loggers known = loggers();
    return known != null
        && (known.own.isErrorEnabled() || known.root.isErrorEnabled())
        && !isStopped(known.factory);
  }

  @Override
  public Map<String, String> context() {
    Map<String, String> copy = MDC.getCopyOfContextMap();
    return copy == null ? Map.of() : copy;
  }

  @Override
  public void write(String level, String text, Map<String, String> context) {
    Logger logger = Objects.requireNonNull(loggers).own;
    context.forEach(MDC::put);
    try {
      switch (level) {
        case "ERROR" -> logger.error(text);
        case "WARN" -> logger.warn(text);
        default -> logger.info(text);
      }
    } finally {
      MDC.clear();
    }
  }

  private @Nullable Loggers loggers() {
    if (loggers == null) {
      ILoggerFactory factory = LoggerFactory.getILoggerFactory();
      if (!(factory instanceof SubstituteLoggerFactory)) {
        loggers =
            new Loggers(
                factory,
                LoggerFactory.getLogger(NAME),
                LoggerFactory.getLogger(Logger.ROOT_LOGGER_NAME));
      }
    }
    return loggers;
  }

  /** A stopped Logback still takes events. Older versions are never started, but have appenders. */
  private static boolean isStopped(ILoggerFactory factory) {
    try {
      Object root = factory.getLogger(Logger.ROOT_LOGGER_NAME);
      Object appenders = root.getClass().getMethod("iteratorForAppenders").invoke(root);
      return !((Iterator<?>) appenders).hasNext()
          && Boolean.FALSE.equals(factory.getClass().getMethod("isStarted").invoke(factory));
    } catch (ReflectiveOperationException notLogback) {
      return false;
    }
  }
}
