package dev.holdfire.agent.telemetry.joined;

import dev.holdfire.agent.heap.Classes;
import dev.holdfire.agent.log.Log;
import dev.holdfire.agent.telemetry.signal.Metering;
import dev.holdfire.agent.telemetry.signal.Tracing;
import java.lang.ref.WeakReference;
import java.util.Collection;
import org.jspecify.annotations.Nullable;

/** Something in the application that may take spans or metrics, with the adapters made for it. */
final class Sighting {
  private static final String TRACER = "io.opentelemetry.api.trace.Tracer";
  private static final String METER_PROVIDER = "io.opentelemetry.api.metrics.MeterProvider";
  private static final String MICROMETER_BRIDGE =
      "io.micrometer.tracing.otel.bridge.OtelCurrentTraceContext";

  /** The most preferred first. */
  enum Kind {
    /** The class of the OpenTelemetry Java agent's global. */
    AGENT,
    /** The class {@code GlobalOpenTelemetry}. */
    GLOBAL,
    TRACER_PROVIDER,
    METER_PROVIDER,
    /** Of a provider that was built before Holdfire was attached. */
    TRACER,
    /** The class that holds Micrometer's global registry. */
    MICROMETER
  }

  final Kind kind;
  final Object thing;
  private final WeakReference<ClassLoader> application;
  private volatile @Nullable Adapted tracing;
  private volatile @Nullable Adapted metering;

  private record Adapted(Object source, Object adapter) {}

  Sighting(Kind kind, Object thing) {
    this.kind = kind;
    this.thing = thing;
    // Applications that share a library in a container each build a provider of their own with it.
    ClassLoader library = type().getClassLoader();
    ClassLoader context = Thread.currentThread().getContextClassLoader();
    boolean isBuiltBelow = !(thing instanceof Class) && Loaders.steps(context, library) >= 0;
    this.application = new WeakReference<>(isBuiltBelow ? context : library);
  }

  /** The library's class that it is, or is an instance of. */
  Class<?> type() {
    return thing instanceof Class<?> type ? type : thing.getClass();
  }

  /** The loader of the application that it belongs to. */
  @Nullable ClassLoader application() {
    return application.get();
  }

  /** Whether it takes nothing now, and never will. */
  boolean isSpent() {
    return switch (kind) {
      case TRACER_PROVIDER, TRACER -> !SdkInternals.exportsSpans(thing);
      case METER_PROVIDER -> !SdkInternals.exportsMetrics(thing);
      case AGENT, GLOBAL, MICROMETER -> false;
    };
  }

  /** As {@link #findTracing} last left it. */
  @Nullable Tracing tracing() {
    Adapted known = tracing;
    return known == null ? null : (Tracing) known.adapter;
  }

  /** Returns whether it takes spans now. */
  boolean findTracing() {
    try {
      Object source = kind == Kind.MICROMETER ? null : provider("getTracerProvider");
      Class<?> api = api(source, kind == Kind.TRACER ? TRACER : TRACER + "Provider");
      Adapted known = tracing;
      if (source == null || api == null || !SdkInternals.exportsSpans(source)) {
        tracing = null;
      } else if (known == null || known.source != source) {
        tracing = new Adapted(source, Adapters.create(OtelTracing.class, api, source, bridgeKey()));
      }
    } catch (ReflectiveOperationException | RuntimeException | LinkageError unfit) {
      cannotJoin(unfit);
    }
    return tracing != null;
  }

  /** Null unless it takes metrics now. */
  @Nullable Metering findMetering() {
    try {
      boolean isOtel = kind != Kind.MICROMETER;
      Object source = isOtel ? provider("getMeterProvider") : globalRegistry();
      Class<?> api = isOtel ? api(source, METER_PROVIDER) : type();
      if (source == null || api == null || (isOtel && !SdkInternals.exportsMetrics(source))) {
        return null;
      }
      Adapted known = metering;
      if (known == null || known.source != source) {
        Class<?> adapter = isOtel ? OtelMetering.class : MicrometerMetering.class;
        known = new Adapted(source, Adapters.create(adapter, api, source));
        metering = known;
      }
      return (Metering) known.adapter;
    } catch (ReflectiveOperationException | RuntimeException | LinkageError unfit) {
      cannotJoin(unfit);
      return null;
    }
  }

  private @Nullable Object provider(String getter) throws ReflectiveOperationException {
    return thing instanceof Class<?> global ? SdkInternals.globalProvider(global, getter) : thing;
  }

  /** Null for the SDK inside another agent, which implements that agent's copy of the API. */
  private @Nullable Class<?> api(@Nullable Object source, String name) {
    return source == null
        ? null
        : Classes.supertype(source.getClass(), SdkInternals.shadingOf(type()) + name);
  }

  /** Null while no real registry is behind it. */
  private @Nullable Object globalRegistry() throws ReflectiveOperationException {
    Object registry = type().getField("globalRegistry").get(null);
    Object members = registry.getClass().getMethod("getRegistries").invoke(registry);
    return ((Collection<?>) members).isEmpty() ? null : registry;
  }

  private @Nullable Object bridgeKey() {
    try {
      Class<?> bridge = Class.forName(MICROMETER_BRIDGE, false, application());
      return Classes.open(bridge.getDeclaredField("OTEL_CONTEXT_KEY"), bridge).get(null);
    } catch (ReflectiveOperationException | LinkageError absent) {
      return null;
    }
  }

  private void cannotJoin(Throwable unfit) {
    Throwable cause = unfit.getCause() == null ? unfit : unfit.getCause();
    Log.warnOnce(
        "Holdfire cannot report through this version of " + type().getName() + ": " + cause);
  }
}
