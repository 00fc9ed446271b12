package dev.holdfire.agent.telemetry;

import dev.holdfire.agent.config.LedgerLocation.Store;
import dev.holdfire.agent.config.Settings;
import dev.holdfire.agent.heap.AgentThreads;
import dev.holdfire.agent.heap.Classes;
import dev.holdfire.agent.log.Log;
import dev.holdfire.agent.telemetry.joined.Sightings;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/**
 * Publishes the metrics while no tool is called: from start-up, and as other processes leave doubts
 * in a shared ledger. It has its own thread, because publishing runs the application's code.
 */
final class MetricsWatch {
  private static final long ROUND = Duration.ofSeconds(1).toNanos();

  /** A registry that has just been added may still be given its filters and common tags. */
  private static final Duration SETTLE = Duration.ofMillis(100);

  /**
   * An application that still loads classes may yet build an SDK of its own, or set its properties.
   * So the bundled one starts only after this long without, or after the start-up.
   */
  private static final long QUIET = Duration.ofSeconds(2).toNanos();

  /**
   * No hook tells when the OpenTelemetry Java agent is ready, so for this long each round looks.
   */
  private static final long START_UP = Duration.ofMinutes(1).toNanos();

  private final Settings settings;
  private final Counts counts;
  private final Destinations destinations;
  private final long began = System.nanoTime();
  private int expectedTools;
  private long lastLoading = began;
  private boolean hasStarted;

  private MetricsWatch(Settings settings, Counts counts, Destinations destinations) {
    this.settings = settings;
    this.counts = counts;
    this.destinations = destinations;
  }

  static void start(Settings settings, Counts counts, Destinations destinations) {
    Thread thread =
        AgentThreads.create("metrics", new MetricsWatch(settings, counts, destinations)::work);
    Sightings.onNewMetering(() -> LockSupport.unpark(thread));
    thread.start();
  }

  private void work() {
    while (true) {
      try {
        LockSupport.parkNanos(ROUND);
        Thread.sleep(SETTLE.toMillis());
        round();
      } catch (InterruptedException notOurs) {
        // Some applications interrupt every thread; this one ends only with the JVM.
      } catch (Throwable fault) {
        Log.faultOnce("Metrics may be missing", fault);
      }
    }
  }

  private void round() {
    List<String> writes = settings.tools().usage().firstWrites();
    while (expectedTools < writes.size()) {
      counts.expect(writes.get(expectedTools++));
    }
    boolean isShared = settings.ledger().store() != Store.MEMORY;
    if (isShared) {
      counts.ledger.includeToolsInDoubt();
    }
    long now = System.nanoTime();
    if (Classes.wereLoadedMeanwhile()) {
      lastLoading = now;
    }
    boolean isEarly = now - began < START_UP;
    if (!hasStarted && (now - lastLoading > QUIET || !isEarly) && (isShared || expectedTools > 0)) {
      hasStarted = true;
      Sightings.changed();
    }
    destinations.publishInBackground(isEarly, hasStarted);
  }
}
