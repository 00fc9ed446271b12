package dev.holdfire.agent.telemetry;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.holdfire.agent.heap.AgentThreads;
import dev.holdfire.agent.log.Log;
import java.time.Duration;
import java.util.Locale;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Hands spans to the bundled SDK on a thread of its own, through a queue of limited size. */
final class SpanExport implements SpanSink {
  private static final long MAX_QUEUED = Math.min(16 << 20, Runtime.getRuntime().maxMemory() / 20);

  private static final int BATCH_SIZE = 512;
  private static final Duration BATCH_DELAY = Duration.ofMillis(500);

  private static final Duration START_LIMIT = Duration.ofSeconds(10);
  private static final Duration SILENCE_LIMIT = Duration.ofMillis(1_800);

  /** Spans, and latches to open once all before them is flushed. */
  private final BlockingQueue<Object> queue = new LinkedBlockingQueue<>();

  private final AtomicLong queuedBytes = new AtomicLong();
  private final CountDownLatch started = new CountDownLatch(1);

  // Made in premain: a thread made during a call would keep that call's class loaders alive.
  private final Thread worker = AgentThreads.create("export", this::work);
  private final Thread exitHook = AgentThreads.create("flush", this::flushAtExit);

  private volatile @Nullable Boolean on;
  private volatile boolean exiting;
  private volatile boolean collectorIsSilent;
  private final AtomicLong flushes = new AtomicLong();

  @Override
  public boolean isOn() {
    Boolean known = on;
    return known != null ? known : decide();
  }

  @Override
  public void accept(RecordedSpan span) {
    long bytes = span.bytes();
    if (queuedBytes.addAndGet(bytes) > MAX_QUEUED) {
      queuedBytes.addAndGet(-bytes);
      Log.warn("export", () -> "A span was dropped: the collector is not keeping up.");
      return;
    }
    queue.add(span);
    // A call in one of the application's shutdown hooks may end after ours has.
    if (exiting) {
      flush();
    }
  }

  private synchronized boolean decide() {
    Boolean known = on;
    if (known != null) {
      return known;
    }
    boolean isWanted = isWanted();
    on = isWanted;
    if (isWanted) {
      worker.start();
      try {
        Runtime.getRuntime().addShutdownHook(exitHook);
      } catch (IllegalStateException shutdownHasBegun) {
        exiting = true;
      }
    }
    return isWanted;
  }

  private static boolean isWanted() {
    String exporter = setting("otel.traces.exporter");
    String endpoints =
        setting("otel.exporter.otlp.endpoint") + setting("otel.exporter.otlp.traces.endpoint");
    return !setting("otel.sdk.disabled").equals("true")
        && !exporter.equals("none")
        && !(exporter + endpoints).isEmpty();
  }

  private static String setting(String property) {
    String variable = System.getenv(property.toUpperCase(Locale.ROOT).replace('.', '_'));
    String value = System.getProperty(property, variable == null ? "" : variable);
    return value.strip().toLowerCase(Locale.ROOT);
  }

  private void work() {
    BundledSdk sdk = null;
    try {
      sdk = new BundledSdk();
    } catch (Throwable bad) {
      on = false;
      Log.error(
          "Spans are not exported. Check the OTEL_* settings; the bundled exporter is otlp. "
              + BundledLogger.describe(bad));
    }
    started.countDown();
    while (true) {
      try {
        exportBatch(sdk);
      } catch (InterruptedException notOurs) {
        // Some applications interrupt every thread; this one ends only with the JVM.
      } catch (Throwable fault) {
        Log.fault("A span could not be exported", fault);
      }
    }
  }

  /** A batch ends when it is full, when it is due, or when somebody waits for it. */
  private void exportBatch(@Nullable BundledSdk sdk) throws InterruptedException {
    Object next = queue.take();
    long due = System.nanoTime() + BATCH_DELAY.toNanos();
    for (int count = 1; next instanceof RecordedSpan span; count++) {
      queuedBytes.addAndGet(-span.bytes());
      if (sdk != null) {
        sdk.emit(span);
      }
      next = count == BATCH_SIZE ? null : queue.poll(due - System.nanoTime(), NANOSECONDS);
    }
    if (sdk != null) {
      sdk.flush();
    }
    flushes.incrementAndGet();
    if (next instanceof CountDownLatch flushed) {
      flushed.countDown();
    }
  }

  private void flushAtExit() {
    exiting = true;
    flush();
  }

  /** Waits for as long as the collector keeps taking spans, and gives up for good if it stops. */
  private void flush() {
    if (collectorIsSilent) {
      return;
    }
    CountDownLatch flushed = new CountDownLatch(1);
    queue.add(flushed);
    try {
      long deadline = System.nanoTime() + START_LIMIT.toNanos();
      long seen = started.await(START_LIMIT.toNanos(), NANOSECONDS) ? -1 : flushes.get();
      while (seen != flushes.get() && System.nanoTime() - deadline < 0) {
        seen = flushes.get();
        if (flushed.await(SILENCE_LIMIT.toNanos(), NANOSECONDS)) {
          return;
        }
      }
      collectorIsSilent = true;
      Log.warnOnce("Exiting with spans not exported: the collector did not take them in time.");
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
