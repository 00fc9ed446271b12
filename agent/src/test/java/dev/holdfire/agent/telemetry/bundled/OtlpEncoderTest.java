package dev.holdfire.agent.telemetry.bundled;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.agent.ledger.SpanRef;
import dev.holdfire.agent.telemetry.signal.Attribute;
import dev.holdfire.agent.telemetry.signal.SpanFields;
import io.opentelemetry.exporter.internal.otlp.traces.TraceRequestMarshaler;
import io.opentelemetry.proto.collector.trace.v1.ExportTraceServiceRequest;
import io.opentelemetry.proto.common.v1.KeyValue;
import io.opentelemetry.proto.trace.v1.Span;
import io.opentelemetry.sdk.resources.Resource;
import io.opentelemetry.sdk.trace.SdkTracerProvider;
import io.opentelemetry.sdk.trace.SpanLimits;
import io.opentelemetry.sdk.trace.samplers.Sampler;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

/** The SDK's own spans and marshalers are the reference. */
class OtlpEncoderTest {
  private static final long OFFSET = 1_800_000_000_000_000_000L;
  private static final Resource RESOURCE =
      Resource.builder().put("service.name", "tickets").put("replicas", 3).build();
  private static final List<String> TEXTS = List.of("", "ran", "größe 😀", "x".repeat(20_000));

  @Property(tries = 60, seed = "22")
  void aRequestSaysWhatTheSdksWould(
      @ForAll Random random, @ForAll boolean samplesAll, @ForAll boolean cutsTexts)
      throws IOException {
    Sampler sampler =
        Sampler.parentBased(samplesAll ? Sampler.alwaysOn() : Sampler.traceIdRatioBased(0.7));
    SpanLimits limits =
        cutsTexts
            ? SpanLimits.builder().setMaxAttributeValueLength(4).build()
            : SpanLimits.getDefault();
    Sampling sampling = new Sampling(sampler);
    List<RecordedSpan> spans =
        Stream.generate(() -> span(random)).filter(sampling::takes).limit(100).toList();
    ReplayedSpans replayed = new ReplayedSpans();
    ByteArrayOutputStream reference = new ByteArrayOutputStream();
    try (SdkTracerProvider sdk =
        replayed
            .attachTo(SdkTracerProvider.builder())
            .setResource(RESOURCE)
            .setSampler(sampler)
            .setSpanLimits(limits)
            .build()) {
      TraceRequestMarshaler.create(
              replayed.through(sdk.get(SpanFields.SCOPE), sampling, spans, OFFSET))
          .writeBinaryTo(reference);
    }

    byte[] request = new OtlpEncoder(sampling, limits, OFFSET).request(RESOURCE, spans);

    assertThat(read(request)).isEqualTo(read(reference.toByteArray()));
  }

  @Property(tries = 30, seed = "22")
  void attributesPastTheLimitAreDroppedAndCounted(
      @ForAll Random random, @ForAll @IntRange(min = 1, max = 18) int limit) throws IOException {
    List<RecordedSpan> spans = Stream.generate(() -> span(random)).limit(100).toList();
    SpanLimits limits = SpanLimits.builder().setMaxNumberOfAttributes(limit).build();

    byte[] request =
        new OtlpEncoder(new Sampling(Sampler.alwaysOn()), limits, OFFSET).request(RESOURCE, spans);

    List<Span> all = read(request).getResourceSpans(0).getScopeSpans(0).getSpansList();
    for (int i = 0; i < spans.size(); i++) {
      Span sent = all.get(i);
      int count = spans.get(i).fields().count();
      assertThat(sent.getAttributesCount()).isEqualTo(Math.min(count, limit));
      assertThat(sent.getDroppedAttributesCount()).isEqualTo(Math.max(0, count - limit));
    }
  }

  /** Half of them are alike in all but their ids. */
  private static RecordedSpan span(Random random) {
    SpanFields fields = new SpanFields(refOrNull(random));
    boolean isPlain = random.nextBoolean();
    for (Attribute attribute : Attribute.ALL) {
      if (!isPlain && random.nextBoolean()) {
        int choice = random.nextInt(random.nextInt(50) == 0 ? TEXTS.size() : TEXTS.size() - 1);
        fields.set(attribute, attribute == Attribute.ATTEMPT ? (long) choice : TEXTS.get(choice));
      }
    }
    fields.set(Attribute.INVOCATION_ID, new UUID(random.nextLong(), random.nextLong()));
    RecordedSpan span = new RecordedSpan(fields, refOrNull(random), new SpanQueue(0, () -> {}));
    span.end();
    return span;
  }

  private static SpanRef refOrNull(Random random) {
    return random.nextBoolean()
        ? null
        : new SpanRef(random.nextLong() | 1, random.nextLong(), random.nextLong() | 1);
  }

  /** The order of attributes means nothing. */
  private static ExportTraceServiceRequest read(byte[] request) throws IOException {
    ExportTraceServiceRequest.Builder read =
        ExportTraceServiceRequest.parseFrom(request).toBuilder();
    for (Span.Builder span :
        read.getResourceSpansBuilder(0).getScopeSpansBuilder(0).getSpansBuilderList()) {
      List<KeyValue> sorted =
          span.getAttributesList().stream().sorted(Comparator.comparing(KeyValue::getKey)).toList();
      span.clearAttributes().addAllAttributes(sorted);
    }
    return read.build();
  }
}
