package dev.holdfire.agent.telemetry.bundled;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.holdfire.agent.heap.AgentThreads;
import dev.holdfire.agent.ledger.SpanRef;
import dev.holdfire.agent.log.Log;
import dev.holdfire.agent.telemetry.BundledLogger;
import dev.holdfire.agent.telemetry.signal.Metering;
import dev.holdfire.agent.telemetry.signal.Metric;
import dev.holdfire.agent.telemetry.signal.SpanFields;
import dev.holdfire.agent.telemetry.signal.Tracing;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Starts and runs the bundled SDK on a thread of its own, so that no call waits for it. */
public final class BundledExport implements Tracing, Metering {
  private static final long MAX_QUEUED = Math.min(16 << 20, Runtime.getRuntime().maxMemory() / 20);
  private static final long EXIT_POLL_MILLIS = 10;

  // Made in premain: a thread made during a call would keep that call's class loaders alive.
  private final Thread worker = AgentThreads.create("export", this::work);
  private final SpanQueue queue = new SpanQueue(MAX_QUEUED, () -> LockSupport.unpark(worker));
  private final ExportSettings settings = new ExportSettings(ExportSettings::ofThisJvm);
  private final TimeOfDay timeOfDay = new TimeOfDay();
  private final AtomicBoolean isStarted = new AtomicBoolean();
  private final CountDownLatch finished = new CountDownLatch(1);

  private volatile @Nullable Boolean wantsSpans;
  private volatile @Nullable List<Metric> published;
  private volatile boolean isExiting;
  private volatile long coldStart;
  private volatile boolean isWaitingForCollector;

  /** First asked at a tool call, when the application has set its properties. */
  public boolean takesSpans() {
    Boolean known = wantsSpans;
    if (known == null) {
      known = settings.wantsSpans();
      if (known) {
        startWorker();
      }
      wantsSpans = known;
    }
    return known && finished.getCount() > 0;
  }

  public boolean takesMetrics() {
    return settings.wantsMetrics();
  }

  @Override
  public OpenSpan start(SpanFields fields, @Nullable OpenSpan outer) {
    return new RecordedSpan(fields, outer == null ? null : outer.ref(), queue);
  }

  @Override
  public OpenSpan startUnder(SpanFields fields, SpanRef remote) {
    return new RecordedSpan(fields, remote, queue);
  }

  @Override
  public void publish(List<Metric> metrics) {
    if (published == null) {
      published = metrics;
      startWorker();
      LockSupport.unpark(worker);
    }
  }

  @Override
  public void withdraw() {
    published = null;
    LockSupport.unpark(worker);
  }

  /** Exports what is left, if the collector takes it in time. */
  public void finish() throws InterruptedException {
    if (!isStarted.get()) {
      return;
    }
    isExiting = true;
    LockSupport.unpark(worker);
    ExitPatience patience = new ExitPatience(coldStart);
    long last = System.nanoTime();
    while (!finished.await(EXIT_POLL_MILLIS, MILLISECONDS)) {
      long now = System.nanoTime();
      if (!patience.lasts(now - last, isWaitingForCollector)) {
        Log.warnOnce("Exiting with telemetry not exported: the collector did not take it in time.");
        return;
      }
      last = now;
    }
  }

  private void startWorker() {
    if (isStarted.compareAndSet(false, true)) {
      worker.start();
    }
  }

  private void work() {
    try {
      long began = System.nanoTime();
      BundledSdk sdk = SdkStart.with(settings.forSdk());
      coldStart = System.nanoTime() - began;
      queue.batching = sdk.batching();
      while (!isExiting) {
        export(sdk, false);
        // Waiting for the collector may have used up a wake-up.
        if (!isExiting && !queue.hasFullBatch()) {
          LockSupport.parkNanos(queue.batching.delay().toNanos());
        }
      }
      export(sdk, true);
    } catch (Throwable bad) {
      Log.error("Nothing is exported. Check the OTEL_* settings. " + BundledLogger.describe(bad));
    } finally {
      finished.countDown();
    }
  }

  private void export(BundledSdk sdk, boolean isLast) {
    // Some applications interrupt every thread; this one ends only with the JVM.
    Thread.interrupted();
    try {
      List<Metric> metrics = published;
      if (metrics == null) {
        sdk.metering().withdraw();
      } else {
        sdk.metering().publish(metrics);
      }
      for (int left = queue.size(); left > 0; ) {
        left -= exportBatch(sdk);
      }
      if (isLast) {
        waitFor(sdk::flushMetrics);
      }
    } catch (Throwable fault) {
      Log.fault("Telemetry could not be exported", fault);
    }
  }

  /** Returns the number of its spans. */
  private int exportBatch(BundledSdk sdk) {
    long dropped = queue.takeDropped();
    if (dropped > 0) {
      Log.warn("export", () -> dropped + " spans were dropped: the collector is not keeping up.");
    }
    List<RecordedSpan> batch = queue.takeBatch();
    waitFor(sdk.prepare(batch, timeOfDay.offset()));
    coldStart = 0;
    return batch.size();
  }

  private void waitFor(Runnable export) {
    isWaitingForCollector = true;
    try {
      export.run();
    } finally {
      isWaitingForCollector = false;
    }
  }
}
