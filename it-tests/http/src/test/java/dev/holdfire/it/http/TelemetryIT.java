package dev.holdfire.it.http;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.it.harness.Collector;
import dev.holdfire.it.harness.Exported;
import dev.holdfire.it.harness.Jdk;
import dev.holdfire.it.harness.Jvm;
import dev.holdfire.it.harness.Reply;
import dev.holdfire.it.harness.ScriptedServer;
import io.opentelemetry.api.trace.Tracer;
import io.opentelemetry.sdk.common.CompletableResultCode;
import io.opentelemetry.sdk.trace.SdkTracerProvider;
import io.opentelemetry.sdk.trace.data.SpanData;
import io.opentelemetry.sdk.trace.export.SimpleSpanProcessor;
import io.opentelemetry.sdk.trace.export.SpanExporter;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a collector sees of each client's stop, and what becomes of the requests that export. */
class TelemetryIT {
  @ParameterizedTest
  @CsvSource({"enforce, '[1, 1, 1, 1, 1, 1, 1]',", "observe, '[2, 2, 2, 2, 2, 2, 2]', stop"})
  void eachStopIsOneSpanThatNamesItsClient(String mode, String arrivals, String would)
      throws Exception {
    try (Collector collector = new Collector()) {
      Jvm.Result run =
          collector.exporting(Jdk.current()).withAgent("mode=" + mode).run(EveryClient.class);

      assertThat(run.succeeded().out()).isEqualTo(arrivals);
      List<Exported> stops =
          collector.spans().stream()
              .filter(span -> span.name().equals("holdfire.retry_stopped"))
              .toList();
      assertThat(stops)
          .extracting(stop -> stop.holdfire("retry.source"))
          .containsExactly(
              "httpurlconnection",
              "jdk-httpclient",
              "okhttp",
              "apache-httpclient",
              "apache-httpclient",
              "apache-httpclient",
              "feign");
      assertThat(stops).extracting(stop -> stop.holdfire("would")).containsOnly((Object) would);
      assertThat(stops).extracting(Exported::id).doesNotContainNull().doesNotHaveDuplicates();
    }
  }

  @Test
  void anExportFromInsideAWriteKeepsItsRetryAndLeavesNoDoubt() throws Exception {
    Jvm.Result run = Jvm.on(Jdk.current()).withAgent().run(ExportsInsideAWrite.class);

    assertThat(run.succeeded().out()).isEqualTo("exports=2 held=false");
  }

  /** Writes through each client, whose first answer is lost, and prints how often each arrived. */
  static final class EveryClient {
    private EveryClient() {}

    public static void main(String[] arguments) throws Exception {
      List<Integer> counts = new ArrayList<>();
      for (ClientCases client :
          List.of(
              new UrlConnectionIT(),
              new JdkClientIT(),
              new OkHttpIT(),
              new Apache4IT(),
              new Apache5IT(),
              new Apache5AsyncIT(),
              new FeignIT())) {
        try (client) {
          client.after(Fault.LOST, () -> Tools.write(() -> client.send(client.request("PUT"))));
          counts.add(client.server().count());
        }
      }
      System.out.print(counts);
      System.exit(0);
    }
  }

  /** Its tool ends a span, which is exported at once to a collector that drops every request. */
  record ExportsInsideAWrite(String collector) implements SpanExporter {
    private static final String OWN_SPAN = "work";

    public static void main(String[] arguments) throws Exception {
      try (ScriptedServer collector = new ScriptedServer()) {
        collector.always(Reply.DROP);
        SpanExporter exporter = new ExportsInsideAWrite(collector.url("/spans"));
        Tracer tracer =
            SdkTracerProvider.builder()
                .addSpanProcessor(SimpleSpanProcessor.create(exporter))
                .build()
                .get("app");
        boolean isHeld =
            HttpCase.isHeldAfterSwallowing(
                () -> {
                  tracer.spanBuilder(OWN_SPAN).startSpan().end();
                  return "done";
                });
        System.out.print("exports=" + collector.count() + " held=" + isHeld);
      }
    }

    @Override
    public CompletableResultCode export(Collection<SpanData> spans) {
      if (spans.stream().anyMatch(span -> span.getName().equals(OWN_SPAN))) {
        HttpCase.outcomeOf(() -> UrlConnectionIT.CLIENT.send(Request.of("POST", collector)));
      }
      return CompletableResultCode.ofSuccess();
    }

    @Override
    public CompletableResultCode flush() {
      return CompletableResultCode.ofSuccess();
    }

    @Override
    public CompletableResultCode shutdown() {
      return CompletableResultCode.ofSuccess();
    }
  }
}
