package dev.holdfire.agent.telemetry;

import dev.holdfire.agent.heap.AgentThreads;
import dev.holdfire.agent.log.Log;
import dev.holdfire.agent.log.LogRelay;
import dev.holdfire.agent.log.LogSubject;
import dev.holdfire.agent.telemetry.joined.Slf4jCopies;
import dev.holdfire.agent.telemetry.joined.Slf4jCopies.Copy;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Sends the log through the application's SLF4J. Lines wait in the log's queue while that is not
 * ready, and go to standard error if it stays so.
 */
final class ApplicationLog implements LogRelay {
  private static final long PATIENCE = Duration.ofSeconds(30).toNanos();
  private static final long PAUSE = Duration.ofMillis(20).toNanos();
  private static final int MAX_VALUE = 200;
  private static final String SCOPE = "holdfire.scope";

  /** Never started, and never a hook: asking to remove it only tells whether the JVM is exiting. */
  private final Thread noHook = AgentThreads.create("no-hook", () -> {});

  private final Supplier<@Nullable LogSubject> currentCall;
  private volatile boolean mayHold = true;
  private volatile boolean isHolding = true;
  private volatile boolean hasSeenCall;

  /** Only the log's thread uses it. */
  private long holdingSince = System.nanoTime();

  ApplicationLog(Supplier<@Nullable LogSubject> currentCall) {
    this.currentCall = currentCall;
  }

  @Override
  public Line prepare(String level, String text, @Nullable LogSubject given) {
    LogSubject subject = given != null ? given : currentCall.get();
    if (subject == null && isExiting()) {
      // Logging libraries stop in shutdown hooks of their own, at a moment that nobody can know.
      return new Line(text, () -> false);
    }
    ClassLoader application = Thread.currentThread().getContextClassLoader();
    Map<String, String> context = subject == null ? Map.of() : contextOf(subject, application);
    String line =
        text + field("trace_id", context.get("traceId")) + field("scope", context.get(SCOPE));
    if (subject != null) {
      hasSeenCall = true;
    }
    WeakReference<@Nullable ClassLoader> loader = new WeakReference<>(application);
    return new Line(line, () -> deliver(level, line, context, loader));
  }

  @Override
  public boolean isHolding() {
    return mayHold && isHolding;
  }

  @Override
  public void stopHolding() {
    mayHold = false;
  }

  /** The caller's MDC, with the ids under the names of both Micrometer and OpenTelemetry. */
  private static Map<String, String> contextOf(
      LogSubject subject, @Nullable ClassLoader application) {
    Copy slf4j = Slf4jCopies.nearestTo(application);
    Map<String, String> context =
        new HashMap<>(slf4j == null ? Map.of() : slf4j.logging().context());
    putId(context, "traceId", "trace_id", subject.traceId());
    putId(context, "spanId", "span_id", subject.spanId());
    if (!subject.scope().isEmpty()) {
      context.put(SCOPE, Log.oneLine(subject.scope(), MAX_VALUE));
    }
    return context;
  }

  private static void putId(
      Map<String, String> context, String name, String otherName, @Nullable String ofSpan) {
    String id = ofSpan != null ? ofSpan : context.getOrDefault(name, context.get(otherName));
    if (id != null) {
      context.put(name, id);
      context.put(otherName, id);
    }
  }

  private static String field(String name, @Nullable String value) {
    return value == null ? "" : " " + name + "=" + Log.oneLine(value, MAX_VALUE + 3);
  }

  private boolean deliver(
      String level,
      String text,
      Map<String, String> context,
      WeakReference<@Nullable ClassLoader> application) {
    while (true) {
      boolean isLastTry = !mayHold || (isHolding && System.nanoTime() - holdingSince > PATIENCE);
      Copy slf4j = Slf4jCopies.nearestTo(application.get());
      // Spring Boot may be on the class path of a program that never starts it.
      if (slf4j != null
          && (!slf4j.awaitsSetUp() || hasSeenCall || isLastTry)
          && write(slf4j, level, text, context)) {
        isHolding = false;
        return true;
      }
      if (isLastTry) {
        return false;
      }
      if (!isHolding) {
        holdingSince = System.nanoTime();
        isHolding = true;
      }
      Thread.interrupted();
      LockSupport.parkNanos(PAUSE);
    }
  }

  /** Asks again afterwards, since a line that was written as the library stopped may be lost. */
  private static boolean write(Copy slf4j, String level, String text, Map<String, String> context) {
    Thread self = Thread.currentThread();
    ClassLoader own = self.getContextClassLoader();
    self.setContextClassLoader(slf4j.loader());
    try {
      if (!slf4j.logging().takesLines()) {
        return false;
      }
      slf4j.logging().write(level, text, context);
      return slf4j.logging().takesLines();
    } finally {
      self.setContextClassLoader(own);
    }
  }

  private boolean isExiting() {
    try {
      Runtime.getRuntime().removeShutdownHook(noHook);
      return false;
    } catch (IllegalStateException exiting) {
      return true;
    }
  }
}
