package dev.holdfire.it.telemetry;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.it.harness.Collector;
import dev.holdfire.it.harness.Exported;
import dev.holdfire.it.harness.Jdk;
import dev.holdfire.it.harness.Jvm;
import dev.holdfire.it.harness.OnEachJdk;
import io.grpc.Server;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.stub.StreamObserver;
import io.opentelemetry.proto.collector.trace.v1.ExportTraceServiceRequest;
import io.opentelemetry.proto.collector.trace.v1.ExportTraceServiceResponse;
import io.opentelemetry.proto.collector.trace.v1.TraceServiceGrpc;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Spans reach a collector that works, and one that does not harms nobody. */
@Tag("slow")
class DeliveryIT {
  @OnEachJdk
  void aSpanIsFlushedWhenTheApplicationExitsRightAfterTheCall(Jdk jdk) throws Exception {
    try (Collector collector = new Collector()) {
      Jvm.Result result = collector.exporting(jdk).withAgent().run(Calls.class, "1", "exit");

      assertThat(result.exitCode()).isEqualTo(7);
      assertThat(collector.spans())
          .extracting(Exported::name)
          .containsExactly("execute_tool write");
    }
  }

  @OnEachJdk
  void aBurstAtStartUpLosesNoSpan(Jdk jdk) throws Exception {
    try (Collector collector = new Collector()) {
      collector.exporting(jdk).withAgent().run(Calls.class, "5000", "return").succeeded();

      List<Exported> spans = collector.spans();
      assertThat(spans.size()).isEqualTo(5000);
      assertThat(spans.stream().map(Exported::id).distinct().count()).isEqualTo(5000);
    }
  }

  @Test
  void aFirstCallInAShutdownHookStillRuns() throws Exception {
    try (Collector collector = new Collector()) {
      Jvm.Result result =
          collector.exporting(Jdk.current()).withAgent().run(Calls.class, "3", "hook").succeeded();

      assertThat(result.out()).isEqualTo("3 returned");
      assertThat(result.err()).doesNotContain("\tat ");
    }
  }

  @OnEachJdk
  void spansCanGoOverGrpc(Jdk jdk) throws Exception {
    List<ExportTraceServiceRequest> requests = new CopyOnWriteArrayList<>();
    Server server =
        NettyServerBuilder.forAddress(Collector.loopback())
            .addService(
                new TraceServiceGrpc.TraceServiceImplBase() {
                  @Override
                  public void export(
                      ExportTraceServiceRequest request,
                      StreamObserver<ExportTraceServiceResponse> answer) {
                    requests.add(request);
                    answer.onNext(ExportTraceServiceResponse.getDefaultInstance());
                    answer.onCompleted();
                  }
                })
            .build()
            .start();
    try {
      Jvm.Result result =
          Collector.exportingTo(server.getPort(), jdk)
              .env("OTEL_EXPORTER_OTLP_PROTOCOL", "grpc")
              .withAgent()
              .run(Calls.class, "3", "return")
              .succeeded();

      assertThat(Exported.in(requests)).as(result.err()).hasSize(3);
    } finally {
      server.shutdownNow();
    }
  }

  @Test
  void aCollectorThatRefusesConnectionsBreaksNeitherCallsNorExit() throws Exception {
    // Bound but not listening: the port is ours, and connections to it are refused.
    try (Socket reserved = new Socket()) {
      reserved.bind(Collector.loopback());

      assertUnharmedBy(reserved.getLocalPort());
    }
  }

  @Test
  void aCollectorThatNeverAnswersBreaksNeitherCallsNorExit() throws Exception {
    try (ServerSocket silent = new ServerSocket()) {
      silent.bind(Collector.loopback());

      assertUnharmedBy(silent.getLocalPort());
    }
  }

  /** With more spans than an exporter's queue holds, so that waiting for room would show. */
  private static void assertUnharmedBy(int port) throws Exception {
    Jvm.Result result =
        Collector.exportingTo(port, Jdk.current())
            .withAgent()
            .run(Calls.class, "30000", "return")
            .succeeded();

    assertThat(result.out()).isEqualTo("30000 returned");
    assertThat(result.err().lines()).allMatch(line -> line.matches(LogIT.LINE));
    assertThat(result.err()).as("spans are not dropped silently").contains(" WARN ");
  }
}
