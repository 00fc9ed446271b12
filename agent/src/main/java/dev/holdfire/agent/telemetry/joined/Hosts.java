package dev.holdfire.agent.telemetry.joined;

import dev.holdfire.agent.telemetry.joined.Sighting.Kind;
import dev.holdfire.agent.telemetry.signal.Metering;
import dev.holdfire.agent.telemetry.signal.Tracing;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What took spans at one moment, and the choice among it. It keeps no application alive. */
public final class Hosts {
  /** Farther than any chain of class loaders is long. */
  private static final int FAR = 1_000;

  private static final int UNRELATED = 3 * FAR;

  private final int version;
  private final List<WeakReference<Sighting>> tracers = new ArrayList<>();

  /** Runs the application's code, so no lock may be held. */
  public Hosts() {
    Sightings.findAgent();
    version = Sightings.version();
    List<@Nullable ClassLoader> served = new ArrayList<>();
    for (Sighting sighting : Sightings.all()) {
      if (!served.contains(sighting.application()) && sighting.findTracing()) {
        served.add(sighting.application());
        tracers.add(new WeakReference<>(sighting));
        if (sighting.kind == Kind.AGENT) {
          // It serves every application, and takes the place of their context.
          break;
        }
      }
    }
  }

  public boolean isUpToDate() {
    return version == Sightings.version();
  }

  public boolean takesSpans() {
    return !tracers.isEmpty();
  }

  /** That of the trace which the thread is in, else that of the application nearest to the code. */
  public @Nullable Tracing tracingFor(@Nullable ClassLoader code) {
    Tracing best = null;
    int bestDistance = UNRELATED;
    for (int i = 0; i < tracers.size(); i++) {
      Sighting sighting = tracers.get(i).get();
      Tracing tracing = sighting == null ? null : sighting.tracing();
      if (sighting != null && tracing != null) {
        int distance = distance(code, sighting);
        if ((tracers.size() > 1 || distance == UNRELATED) && tracing.hasCurrentSpan()) {
          distance -= UNRELATED + 1;
        }
        if (distance < bestDistance) {
          best = tracing;
          bestDistance = distance;
        }
      }
    }
    return best;
  }

  /** The first OpenTelemetry meter provider that has a reader. */
  public static @Nullable Metering otelMetering() {
    return metering(false);
  }

  public static @Nullable Metering micrometer() {
    return metering(true);
  }

  private static @Nullable Metering metering(boolean isMicrometer) {
    for (Sighting sighting : Sightings.all()) {
      Metering found =
          (sighting.kind == Kind.MICROMETER) == isMicrometer ? sighting.findMetering() : null;
      if (found != null) {
        return found;
      }
    }
    return null;
  }

  private static int distance(@Nullable ClassLoader code, Sighting sighting) {
    ClassLoader application = sighting.application();
    int steps = Loaders.steps(code, application);
    if (steps >= 0) {
      return steps;
    }
    steps = Loaders.steps(Thread.currentThread().getContextClassLoader(), application);
    if (steps >= 0) {
      return FAR + steps;
    }
    ClassLoader library = sighting.type().getClassLoader();
    boolean isRelated =
        library == ClassLoader.getSystemClassLoader()
            || Loaders.steps(code, library) >= 0
            || Loaders.steps(library, code) >= 0;
    return isRelated ? 2 * FAR : UNRELATED;
  }
}
