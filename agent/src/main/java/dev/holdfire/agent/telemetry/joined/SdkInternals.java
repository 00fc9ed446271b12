package dev.holdfire.agent.telemetry.joined;

import dev.holdfire.agent.heap.Classes;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.Collection;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** What the OpenTelemetry API does not tell, read by reflection from any copy of the SDK. */
public final class SdkInternals {
  /** What the OpenTelemetry Java agent puts in front of its own copy of the API. */
  static final String AGENT_SHADING = "io.opentelemetry.javaagent.shaded.";

  private static final String READABLE_SPAN = "io.opentelemetry.sdk.trace.ReadableSpan";
  private static final String MICROMETER_SPAN =
      "io.micrometer.tracing.otel.bridge.SpanFromSpanContext";

  private static final ClassValue<SpanAccess> SPANS =
      new ClassValue<>() {
        @Override
        protected SpanAccess computeValue(Class<?> type) {
          Class<?> readable = Classes.supertype(type, READABLE_SPAN);
          return new SpanAccess(
              method(readable, "getName"),
              method(readable, "getAttribute"),
              type.getName().equals(MICROMETER_SPAN) ? Classes.field(type, "span") : null);
        }
      };

  private record SpanAccess(
      @Nullable Method name, @Nullable Method attribute, @Nullable Field wrapped) {}

  private SdkInternals() {}

  /** The SDK's span that this is or wraps. Null if its name and attributes cannot be read. */
  public static @Nullable Object readable(Object span) {
    SpanAccess access = SPANS.get(span.getClass());
    Object wrapped = access.wrapped == null ? null : Classes.read(access.wrapped, span);
    if (wrapped != null) {
      return readable(wrapped);
    }
    return access.name != null && access.attribute != null ? span : null;
  }

  public static @Nullable Object name(Object readable) {
    return call(SPANS.get(readable.getClass()).name, readable);
  }

  public static @Nullable Object attribute(Object readable, Object key) {
    return call(SPANS.get(readable.getClass()).attribute, readable, key);
  }

  static String shadingOf(Class<?> api) {
    return api.getName().startsWith(AGENT_SHADING) ? AGENT_SHADING : "";
  }

  /** One of the providers of the registered global. Its {@code get()} would register one. */
  static @Nullable Object globalProvider(Class<?> global, String getter)
      throws ReflectiveOperationException {
    Object registered =
        Classes.open(global.getDeclaredField("globalOpenTelemetry"), global).get(null);
    Class<?> api = global.getMethod("get").getReturnType();
    return registered == null ? null : api.getMethod(getter).invoke(registered);
  }

  /** False for a tracer or provider that would swallow spans: a no-op, empty or shut down. */
  static boolean exportsSpans(Object source) {
    Object sdk = unwrap(source);
    Object state = Classes.readField(sdk, "sharedState");
    if (state == null) {
      return !isNoOp(sdk);
    }
    Object processor = Classes.readField(state, "activeSpanProcessor");
    return Classes.readField(state, "shutdownResult") == null
        && (processor == null || !isNoOp(processor));
  }

  static boolean exportsMetrics(Object provider) {
    Object sdk = unwrap(provider);
    return !isNoOp(sdk)
        && !(Classes.readField(sdk, "registeredReaders") instanceof Collection<?> readers
            && readers.isEmpty())
        && !(Classes.readField(sdk, "isClosed") instanceof AtomicBoolean closed && closed.get());
  }

  private static Object unwrap(Object provider) {
    boolean isWrapper = provider.getClass().getName().contains("$Obfuscated");
    Object delegate = isWrapper ? Classes.readField(provider, "delegate") : null;
    return delegate == null ? provider : unwrap(delegate);
  }

  private static boolean isNoOp(Object part) {
    return part.getClass()
        .getName()
        .matches("io\\.opentelemetry\\..*\\.(Extended)?(Default|Noop)\\w+");
  }

  private static @Nullable Method method(@Nullable Class<?> type, String name) {
    if (type != null) {
      for (Method method : type.getDeclaredMethods()) {
        if (method.getName().equals(name)) {
          return Classes.open(method, type);
        }
      }
    }
    return null;
  }

  private static @Nullable Object call(@Nullable Method method, Object span, Object... arguments) {
    try {
      return method == null ? null : method.invoke(span, arguments);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }
}
