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
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Chooses where spans and metrics go: at the first tool call, and again when the application builds
 * or shuts down an SDK. Each span goes to one place.
 */
final class Destinations {
  private final BundledExport bundled;
  private final List<Metric> metrics;
  private final AtomicBoolean isPublishing = new AtomicBoolean();
  private final WeakIdentityMap<Tool, WeakReference<ClassLoader>> loaders = new WeakIdentityMap<>();
  private volatile @Nullable Hosts hosts;
  private volatile int publishedVersion = -1;
  private volatile List<WeakReference<Metering>> publishedTo = List.of();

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

  /** Does nothing unless something has changed. A thread that finds another at it goes on. */
  void publishMetrics() {
    while (publishedVersion != Sightings.version() && isPublishing.compareAndSet(false, true)) {
      try {
        publishedVersion = Sightings.version();
        publishTo(choose());
      } catch (Throwable fault) {
        Log.fault("Metrics may be missing", fault);
      } finally {
        isPublishing.set(false);
      }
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
    boolean joinsTraces = hosts().takesSpans();
    Metering otel = Hosts.otelMetering();
    if (otel != null) {
      return List.of(otel);
    }
    List<Metering> chosen = new ArrayList<>();
    Metering micrometer = Hosts.micrometer();
    if (micrometer != null) {
      chosen.add(micrometer);
    }
    if ((micrometer == null || !joinsTraces) && bundled.takesMetrics()) {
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
