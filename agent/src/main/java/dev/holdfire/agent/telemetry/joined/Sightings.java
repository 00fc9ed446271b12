package dev.holdfire.agent.telemetry.joined;

import dev.holdfire.agent.telemetry.joined.Sighting.Kind;
import java.lang.instrument.Instrumentation;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;

/** Where hooks report the application's telemetry. */
public final class Sightings {
  public static final String GLOBAL = "io.opentelemetry.api.GlobalOpenTelemetry";
  public static final String MICROMETER = "io.micrometer.core.instrument.Metrics";

  /** For an application that builds providers without end, and never shuts one down. */
  private static final int MAX_PER_CLASS = 100;

  /**
   * The library's own class keeps each sighting, so that it goes when the application is
   * undeployed. Nobody else may hold a provider whose tracers are still in use.
   */
  private static final ClassValue<List<Sighting>> KEPT =
      new ClassValue<>() {
        @Override
        protected List<Sighting> computeValue(Class<?> type) {
          return new CopyOnWriteArrayList<>();
        }
      };

  private static final List<WeakReference<Sighting>> ALL = new CopyOnWriteArrayList<>();
  private static final AtomicInteger VERSION = new AtomicInteger();

  private static volatile Runnable onNewMetering = () -> {};

  private Sightings() {}

  /**
   * Names what to run, on the application's thread, when something may have begun to take metrics.
   */
  public static void onNewMetering(Runnable quickly) {
    onNewMetering = quickly;
  }

  /** For an agent that is attached to a running JVM. To be called once the hooks are in place. */
  public static void findLoaded(Instrumentation instrumentation, boolean wantsSlf4j) {
    Class<?>[] loaded = instrumentation.getAllLoadedClasses();
    for (Class<?> type : loaded) {
      if (type.getName().equals(GLOBAL)) {
        global(type);
      } else if (type.getName().equals(MICROMETER)) {
        micrometer(type);
      } else if (wantsSlf4j && type.getName().equals(Slf4jCopies.FACTORY)) {
        Slf4jCopies.runningAlready(type);
      }
    }
  }

  public static void global(Class<?> holder) {
    add(Kind.GLOBAL, holder);
  }

  public static void micrometer(Class<?> holder) {
    add(Kind.MICROMETER, holder);
  }

  public static void tracerProvider(Object provider) {
    add(Kind.TRACER_PROVIDER, provider);
  }

  /** Returns whether it exports spans. */
  public static boolean tracer(Object tracer) {
    return add(Kind.TRACER, tracer);
  }

  public static void meterProvider(Object provider) {
    add(Kind.METER_PROVIDER, provider);
  }

  /** Lets go of what was shut down. */
  public static void prune() {
    for (Sighting sighting : all()) {
      if (sighting.isSpent()) {
        KEPT.get(sighting.type()).remove(sighting);
        ALL.removeIf(reference -> reference.refersTo(sighting));
      }
    }
    changed();
  }

  /** Makes the next call look again at where things go. */
  public static void changed() {
    VERSION.incrementAndGet();
  }

  public static int version() {
    return VERSION.get();
  }

  /** The most preferred first, and otherwise the oldest. */
  static List<Sighting> all() {
    List<Sighting> all = new ArrayList<>();
    for (WeakReference<Sighting> reference : ALL) {
      Sighting sighting = reference.get();
      if (sighting != null) {
        all.add(sighting);
      }
    }
    all.sort(Comparator.comparing(sighting -> sighting.kind));
    return all;
  }

  /** The OpenTelemetry Java agent may start after this one, so it is not looked for in premain. */
  static void findAgent() {
    try {
      if (all().stream().noneMatch(known -> known.kind == Kind.AGENT)) {
        add(Kind.AGENT, Class.forName(SdkInternals.AGENT_SHADING + GLOBAL, false, null));
      }
    } catch (ClassNotFoundException absent) {
      // The usual case.
    }
  }

  private static boolean add(Kind kind, Object thing) {
    Sighting sighting = new Sighting(kind, thing);
    if (sighting.isSpent()) {
      return false;
    }
    List<Sighting> kept = KEPT.get(sighting.type());
    synchronized (kept) {
      if (kept.size() < MAX_PER_CLASS && kept.stream().noneMatch(known -> known.thing == thing)) {
        kept.add(sighting);
        ALL.removeIf(reference -> reference.get() == null);
        ALL.add(new WeakReference<>(sighting));
      }
    }
    changed();
    if (kind != Kind.TRACER_PROVIDER && kind != Kind.TRACER) {
      onNewMetering.run();
    }
    return true;
  }
}
