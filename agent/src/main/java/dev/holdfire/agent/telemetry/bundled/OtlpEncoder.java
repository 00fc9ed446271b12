package dev.holdfire.agent.telemetry.bundled;

import dev.holdfire.agent.ledger.SpanRef;
import dev.holdfire.agent.telemetry.signal.Attribute;
import dev.holdfire.agent.telemetry.signal.SpanFields;
import io.opentelemetry.api.trace.TraceFlags;
import io.opentelemetry.exporter.internal.otlp.ResourceMarshaler;
import io.opentelemetry.exporter.internal.otlp.traces.SpanFlags;
import io.opentelemetry.proto.collector.trace.v1.internal.ExportTraceServiceRequest;
import io.opentelemetry.proto.common.v1.internal.AnyValue;
import io.opentelemetry.proto.common.v1.internal.InstrumentationScope;
import io.opentelemetry.proto.common.v1.internal.KeyValue;
import io.opentelemetry.proto.trace.v1.internal.ResourceSpans;
import io.opentelemetry.proto.trace.v1.internal.ScopeSpans;
import io.opentelemetry.proto.trace.v1.internal.Span;
import io.opentelemetry.proto.trace.v1.internal.Status;
import io.opentelemetry.sdk.resources.Resource;
import io.opentelemetry.sdk.trace.SpanLimits;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import okio.Buffer;
import okio.ByteString;

/**
 * Encodes one request straight from recorded spans. By way of the SDK's spans and marshalers, that
 * costs more than the guarded call itself.
 */
final class OtlpEncoder {
  /** These have few values, so a request encodes each combination once. */
  private static final List<Attribute> COMMON =
      List.of(
          Attribute.TOOL,
          Attribute.OPERATION,
          Attribute.ATTEMPT,
          Attribute.KIND,
          Attribute.DECISION,
          Attribute.OUTCOME,
          Attribute.ERROR_TYPE);

  private static final List<Attribute> OWN =
      Attribute.ALL.stream().filter(attribute -> !COMMON.contains(attribute)).toList();

  private static final int MAX_COMMON_PARTS = 64;

  private record CommonPart(SpanFields of, int excess, ByteString bytes) {}

  private final ProtoFields request = new ProtoFields();
  private final List<CommonPart> commonParts = new ArrayList<>();
  private final Sampling sampling;
  private final SpanLimits limits;
  private final long epochOffset;

  OtlpEncoder(Sampling sampling, SpanLimits limits, long epochOffset) {
    this.sampling = sampling;
    this.limits = limits;
    this.epochOffset = epochOffset;
  }

  /** The spans are sampled ones. */
  byte[] request(Resource resource, List<RecordedSpan> spans) {
    for (int i = spans.size() - 1; i >= 0; i--) {
      span(spans.get(i));
    }
    int scopeStart = request.size();
    request.text(InstrumentationScope.NAME, SpanFields.SCOPE);
    request.close(ScopeSpans.SCOPE, scopeStart);
    request.close(ResourceSpans.SCOPE_SPANS, 0);
    int resourceStart = request.size();
    request.encoded(bytesOf(resource));
    request.close(ResourceSpans.RESOURCE, resourceStart);
    request.close(ExportTraceServiceRequest.RESOURCE_SPANS, 0);
    return request.finish().readByteArray();
  }

  private void span(RecordedSpan span) {
    int start = request.size();
    SpanFields fields = span.fields();
    SpanRef link = fields.link();
    if (link != null) {
      request.fixed32(Span.Link.FLAGS, bitsOf(sampling.flagsOf(link)));
      request.id(Span.Link.SPAN_ID, link.span());
      request.id(Span.Link.TRACE_ID, link.traceHigh(), link.traceLow());
      request.close(Span.LINKS, start);
    }
    int excess = Math.max(0, fields.count() - limits.getMaxNumberOfAttributes());
    if (excess > 0) {
      request.number(Span.DROPPED_ATTRIBUTES_COUNT, excess);
    }
    int excessLeft = attributes(request, fields, OWN, excess);
    request.encoded(commonPart(fields, excessLeft));
    request.fixed64(Span.END_TIME_UNIX_NANO, epochOffset + span.startNanos + span.nanos);
    request.fixed64(Span.START_TIME_UNIX_NANO, epochOffset + span.startNanos);
    if (span.parent != null) {
      request.id(Span.PARENT_SPAN_ID, span.parent.span());
    }
    request.id(Span.SPAN_ID, span.ref().span());
    request.id(Span.TRACE_ID, span.ref().traceHigh(), span.ref().traceLow());
    request.close(ScopeSpans.SPANS, start);
  }

  private ByteString commonPart(SpanFields fields, int excess) {
    for (CommonPart known : commonParts) {
      if (known.excess == excess && areAlike(known.of, fields)) {
        return known.bytes;
      }
    }
    ByteString bytes = encodeCommonPart(fields, excess);
    if (commonParts.size() < MAX_COMMON_PARTS) {
      commonParts.add(new CommonPart(fields, excess, bytes));
    }
    return bytes;
  }

  /** Their names follow from the operation and the tool. */
  private static boolean areAlike(SpanFields one, SpanFields other) {
    for (int i = 0; i < COMMON.size(); i++) {
      if (!Objects.equals(one.get(COMMON.get(i)), other.get(COMMON.get(i)))) {
        return false;
      }
    }
    return true;
  }

  private ByteString encodeCommonPart(SpanFields fields, int excess) {
    ProtoFields part = new ProtoFields();
    if (fields.hasFailed()) {
      part.number(Status.CODE, Status.StatusCode.STATUS_CODE_ERROR.getEnumNumber());
    }
    part.close(Span.STATUS, 0);
    part.fixed32(Span.FLAGS, bitsOf(TraceFlags.getSampled()));
    attributes(part, fields, COMMON, excess);
    part.number(Span.KIND, Span.SpanKind.SPAN_KIND_INTERNAL.getEnumNumber());
    part.text(Span.NAME, fields.name());
    return part.finish().readByteString();
  }

  /** Leaves out the last ones, up to the excess, and returns how much of that is left. */
  private int attributes(ProtoFields out, SpanFields fields, List<Attribute> which, int excess) {
    int left = excess;
    for (int i = which.size() - 1; i >= 0; i--) {
      Object value = fields.get(which.get(i));
      if (value != null && left > 0) {
        left--;
      } else if (value != null) {
        attribute(out, which.get(i), value);
      }
    }
    return left;
  }

  private void attribute(ProtoFields out, Attribute attribute, Object value) {
    int start = out.size();
    if (value instanceof Long number) {
      out.number(AnyValue.INT_VALUE, number);
    } else {
      String text = value.toString();
      int length = Math.min(text.length(), limits.getMaxAttributeValueLength());
      out.text(AnyValue.STRING_VALUE, text.substring(0, length));
    }
    out.close(KeyValue.VALUE, start);
    out.text(KeyValue.KEY, attribute.key());
    out.close(Span.ATTRIBUTES, start);
  }

  private static int bitsOf(TraceFlags flags) {
    return SpanFlags.withParentIsRemoteFlags(flags, false);
  }

  private static ByteString bytesOf(Resource resource) {
    try (Buffer bytes = new Buffer()) {
      ResourceMarshaler.create(resource).writeBinaryTo(bytes.outputStream());
      return bytes.readByteString();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
