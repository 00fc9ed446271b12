package dev.holdfire.agent.telemetry;

import dev.holdfire.agent.engine.model.Tool;
import dev.holdfire.agent.heap.WeakIdentityMap;
import dev.holdfire.agent.log.Log;
import dev.holdfire.agent.telemetry.bundled.BundledExport;
import dev.holdfire.agent.telemetry.joined.Hosts;
import dev.holdfire.agent.telemetry.joined.Sightings;
import dev.holdfire.agent.telemetry.signal.Metering;
import dev.holdfire.agent.telemetry.signal.Metric;
import dev.holdfire.agent.telemetry.signal.Tracing;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Chooses where spans and metrics go, and again when the application builds or shuts down an SDK.
 * Each span goes to one place.
 */
final class Destinations {
  private final BundledExport bundled;
  private final List<Metric> metrics;
  private final ReentrantLock turn = new ReentrantLock();
  private final WeakIdentityMap<Tool, WeakReference<ClassLoader>> loaders = new WeakIdentityMap<>();
  private volatile @Nullable Hosts hosts;
  private volatile boolean isInBackground;
  private volatile int publishedVersion = -1;
  private volatile List<WeakReference<Metering>> publishedTo = List.of();

  // The thread that has the turn uses these.
  private boolean usesBundled;
  private boolean hasHadOwnSdk;

  /** Only the background uses it. */
  private int lookedAtVersion = -1;

  Destinations(BundledExport bundled, List<Metric> metrics) {
    this.bundled = bundled;
    this.metrics = metrics;
  }

  /**
   * Null if nobody takes the tool's spans.
   *
   * @param code the tool's class loader; null for the one given earlier, if any
   */
  @Nullable Tracing tracing(Tool tool, @Nullable ClassLoader code) {
    Hosts known = hosts();
    Tracing joined = known.takesSpans() ? known.tracingFor(remember(tool, code)) : null;
    if (joined != null) {
      return joined;
    }
    return bundled.takesSpans() ? bundled : null;
  }

  /** For a call. It does nothing unless something has changed. */
  void publishMetrics() {
    while (publishedVersion != Sightings.version() && takeTurn()) {
      publishAndEndTurn(true);
    }
  }

  /**
   * The same with no call. Until the first of those, it may also look without any sign.
   *
   * @param hasStarted whether the application's start-up is over, so that the bundled SDK may start
   */
  void publishInBackground(boolean looksAnyway, boolean hasStarted) {
    int version = Sightings.version();
    boolean isDue =
        (publishedVersion != version && lookedAtVersion != version)
            || (looksAnyway && hosts == null);
    if (isDue && turn.tryLock()) {
      isInBackground = true;
      lookedAtVersion = version;
      // An application that shuts its own SDK down is ending, and needs no other.
      publishAndEndTurn(usesBundled || (hasStarted && !hasHadOwnSdk && hosts == null));
    }
  }

  /**
   * A call that finds another at it goes on. It waits a little for the background, which may have
   * begun before the call's own series existed.
   */
  private boolean takeTurn() {
    try {
      return !turn.isHeldByCurrentThread()
          && (turn.tryLock() || (isInBackground && waitForBackground()));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }

  /** Only one call waits in vain for a registry that hangs. */
  private boolean waitForBackground() throws InterruptedException {
    boolean hasTurn = turn.tryLock(1, TimeUnit.SECONDS);
    isInBackground = false;
    return hasTurn;
  }

  private void publishAndEndTurn(boolean mayUseBundled) {
    int version = Sightings.version();
    try {
      List<Metering> chosen = choose();
      if (!mayUseBundled && chosen.remove(bundled)) {
        // The next call is to choose again.
        version = -1;
      }
      if (chosen.contains(bundled) && !bundled.takesMetrics()) {
        chosen.remove(bundled);
      }
      usesBundled = chosen.contains(bundled);
      publishTo(chosen);
    } catch (Throwable fault) {
      Log.faultOnce("Metrics may be missing", fault);
    } finally {
      publishedVersion = version;
      turn.unlock();
      isInBackground = false;
    }
  }

  /** A stop names only the tool, and must go to the same application as its attempts. */
  private @Nullable ClassLoader remember(Tool tool, @Nullable ClassLoader code) {
    WeakReference<ClassLoader> known = loaders.get(tool);
    if (known == null && code != null) {
      loaders.put(tool, new WeakReference<>(code));
    }
    return code != null || known == null ? code : known.get();
  }

  private Hosts hosts() {
    Hosts known = hosts;
    if (known == null || !known.isUpToDate()) {
      known = new Hosts();
      hosts = known;
    }
    return known;
  }

  /** A Micrometer registry may only keep numbers in memory, so it alone silences no exporter. */
  private List<Metering> choose() {
    // Where spans go is not fixed before the first call, as another agent may still be starting.
    boolean joinsTraces = (hosts != null ? hosts() : new Hosts()).takesSpans();
    Metering otel = Hosts.otelMetering();
    Metering own = otel != null ? otel : Hosts.micrometer();
    List<Metering> chosen = new ArrayList<>();
    if (own != null) {
      chosen.add(own);
    }
    if (otel != null || (own != null && joinsTraces)) {
      hasHadOwnSdk = true;
    } else {
      chosen.add(bundled);
    }
    return chosen;
  }

  private void publishTo(List<Metering> chosen) {
    List<WeakReference<Metering>> before = publishedTo;
    publishedTo = chosen.stream().map(WeakReference::new).toList();
    for (WeakReference<Metering> reference : before) {
      Metering earlier = reference.get();
      if (earlier != null && !chosen.contains(earlier)) {
        earlier.withdraw();
      }
    }
    chosen.forEach(metering -> metering.publish(metrics));
  }
}
