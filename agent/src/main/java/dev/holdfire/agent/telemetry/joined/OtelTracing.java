package dev.holdfire.agent.telemetry.joined;

import dev.holdfire.agent.engine.model.Telemetry;
import dev.holdfire.agent.ledger.SpanRef;
import dev.holdfire.agent.log.Log;
import dev.holdfire.agent.telemetry.signal.Attribute;
import dev.holdfire.agent.telemetry.signal.SpanFields;
import dev.holdfire.agent.telemetry.signal.Tracing;
import io.opentelemetry.api.common.AttributeKey;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanBuilder;
import io.opentelemetry.api.trace.SpanContext;
import io.opentelemetry.api.trace.SpanId;
import io.opentelemetry.api.trace.StatusCode;
import io.opentelemetry.api.trace.TraceFlags;
import io.opentelemetry.api.trace.TraceId;
import io.opentelemetry.api.trace.TraceState;
import io.opentelemetry.api.trace.Tracer;
import io.opentelemetry.api.trace.TracerProvider;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.ContextKey;
import io.opentelemetry.context.Scope;
import java.util.EnumMap;
import java.util.HexFormat;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Makes spans with somebody else's tracer. An {@link Adapters adapter}. */
public final class OtelTracing implements Tracing {
  private static final Map<Attribute, AttributeKey<Object>> KEYS = keys();

  private final Tracer tracer;
  private final @Nullable ContextKey<?> micrometerSpan;

  /**
   * Takes a tracer or its provider.
   *
   * @param micrometerSpan where Micrometer's bridge keeps a span that it prefers to the current one
   */
  public OtelTracing(Object source, @Nullable Object micrometerSpan) {
    this.tracer =
        source instanceof TracerProvider provider
            ? provider.get(SpanFields.SCOPE)
            : (Tracer) source;
    this.micrometerSpan = micrometerSpan instanceof ContextKey<?> key ? key : null;
  }

  @Override
  public boolean hasCurrentSpan() {
    return Span.current().getSpanContext().isValid();
  }

  @Override
  public OpenSpan start(SpanFields fields, @Nullable OpenSpan outer) {
    Context parent = Context.current();
    Span current = Span.fromContext(parent);
    if (current.isRecording() && SdkInternals.readable(current) instanceof Span readable) {
      if (isMadeFor(fields, readable)) {
        Open stamped = new Open(readable, new SpanFields(null), null);
        stamped.revise(fields);
        return stamped;
      }
    } else if (!current.getSpanContext().isValid() && outer instanceof Open call) {
      parent = parent.with(call.span);
    }
    SpanBuilder builder = tracer.spanBuilder(fields.name()).setParent(parent);
    copy(fields, false, builder::setAttribute);
    SpanRef link = fields.link();
    if (link != null) {
      builder.addLink(contextOf(link));
    }
    return new Open(builder.startSpan(), fields, Span.fromContext(parent));
  }

  /** Whether a framework made this span for the tool, and no other attempt has taken it. */
  private static boolean isMadeFor(SpanFields attempt, Span span) {
    if (attempt.get(Attribute.OPERATION) == null) {
      return false;
    }
    boolean isForTool =
        attempt.name().equals(SdkInternals.name(span))
            || (SpanFields.EXECUTE_TOOL.equals(read(span, Attribute.OPERATION))
                && Objects.equals(attempt.get(Attribute.TOOL), read(span, Attribute.TOOL)));
    return isForTool && read(span, Attribute.INVOCATION_ID) == null;
  }

  private static @Nullable Object read(Span span, Attribute attribute) {
    return SdkInternals.attribute(span, key(attribute));
  }

  private static void copy(
      SpanFields fields, boolean atEnd, BiConsumer<AttributeKey<Object>, Object> target) {
    for (Attribute attribute : Attribute.ALL) {
      Object value = fields.get(attribute);
      if (value != null && attribute.isSetAtEnd() == atEnd) {
        target.accept(key(attribute), value instanceof Long ? value : value.toString());
      }
    }
  }

  private static AttributeKey<Object> key(Attribute attribute) {
    return Objects.requireNonNull(KEYS.get(attribute));
  }

  @SuppressWarnings("unchecked") // Each gets values of its own type.
  private static Map<Attribute, AttributeKey<Object>> keys() {
    Map<Attribute, AttributeKey<Object>> keys = new EnumMap<>(Attribute.class);
    for (Attribute attribute : Attribute.ALL) {
      AttributeKey<?> key =
          attribute == Attribute.ATTEMPT
              ? AttributeKey.longKey(attribute.key())
              : AttributeKey.stringKey(attribute.key());
      keys.put(attribute, (AttributeKey<Object>) key);
    }
    return keys;
  }

  private static SpanContext contextOf(SpanRef ref) {
    return SpanContext.create(
        TraceId.fromLongs(ref.traceHigh(), ref.traceLow()),
        SpanId.fromLong(ref.span()),
        TraceFlags.getSampled(),
        TraceState.getDefault());
  }

  /** Keeps no context: that could refer to a future which must be free to be collected. */
  private final class Open implements OpenSpan {
    final Span span;

    /** Null if the span is a framework's, and only stamped. */
    private final @Nullable Span parent;

    private SpanFields fields;
    private @Nullable SpanRef ref;

    Open(Span span, SpanFields fields, @Nullable Span parent) {
      this.span = span;
      this.fields = fields;
      this.parent = parent;
    }

    @Override
    public @Nullable SpanRef ref() {
      SpanContext ids = span.getSpanContext();
      if (ref == null && ids.isSampled() && ids.isValid()) {
        ref =
            new SpanRef(
                HexFormat.fromHexDigitsToLong(ids.getTraceId(), 0, 16),
                HexFormat.fromHexDigitsToLong(ids.getTraceId(), 16, 32),
                HexFormat.fromHexDigitsToLong(ids.getSpanId()));
      }
      return ref;
    }

    @Override
    public @Nullable String traceId() {
      SpanContext ids = span.getSpanContext();
      return ids.isValid() ? ids.getTraceId() : null;
    }

    @Override
    public SpanFields fields() {
      return fields;
    }

    @Override
    public void revise(SpanFields revised) {
      if (parent != null) {
        span.updateName(revised.name());
      }
      copy(revised, false, span::setAttribute);
      SpanRef link = revised.link();
      if (link != null && !link.equals(fields.link())) {
        try {
          span.addLink(contextOf(link));
        } catch (NoSuchMethodError before137) {
          // The invocation id still ties the attempts together.
        }
      }
      fields = revised;
    }

    @Override
    public Telemetry.Scope makeCurrent() {
      Context context = Context.current().with(span);
      if (micrometerSpan != null && context.get(micrometerSpan) != null) {
        context = new Without(context, micrometerSpan);
      }
      return new Current(context);
    }

    @Override
    public Telemetry.@Nullable Scope stepOut() {
      return parent != null && Span.current().getSpanContext().equals(span.getSpanContext())
          ? new Current(Context.current().with(parent))
          : null;
    }

    @Override
    public void end() {
      copy(fields, true, span::setAttribute);
      if (fields.hasFailed()) {
        span.setStatus(StatusCode.ERROR);
      }
      if (parent != null) {
        span.end();
      }
    }
  }

  private static final class Current implements Telemetry.Scope {
    private final Thread thread = Thread.currentThread();
    private final Context context;
    private @Nullable Scope scope;

    @SuppressWarnings("MustBeClosedChecker") // When the call's frame is left.
    Current(Context context) {
      this.context = context;
      this.scope = context.makeCurrent();
    }

    @Override
    public void close() {
      Scope open = scope;
      scope = null;
      try {
        if (open != null) {
          open.close();
        }
      } catch (Throwable fault) {
        Log.fault("A span may stay current after its call", fault);
      }
    }

    @Override
    public void closeIfInnermost() {
      if (Thread.currentThread().equals(thread) && Context.current().equals(context)) {
        close();
      }
    }
  }

  /**
   * A context has no way to drop a value, and newer versions warn in the log if it is set to null.
   */
  private record Without(Context all, ContextKey<?> hidden) implements Context {
    @Override
    public <V> @Nullable V get(ContextKey<V> key) {
      return key.equals(hidden) ? null : all.get(key);
    }

    @Override
    public <V> Context with(ContextKey<V> key, V value) {
      return key.equals(hidden) ? all.with(key, value) : new Without(all.with(key, value), hidden);
    }
  }
}
