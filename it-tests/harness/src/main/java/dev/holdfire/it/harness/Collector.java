package dev.holdfire.it.harness;

import com.google.protobuf.Parser;
import com.sun.net.httpserver.HttpServer;
import io.opentelemetry.proto.collector.metrics.v1.ExportMetricsServiceRequest;
import io.opentelemetry.proto.collector.trace.v1.ExportTraceServiceRequest;
import io.opentelemetry.proto.metrics.v1.ResourceMetrics;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** An OTLP receiver on the loopback interface. */
public final class Collector implements AutoCloseable {
  private final List<ExportTraceServiceRequest> requests = new CopyOnWriteArrayList<>();
  private final List<ExportMetricsServiceRequest> metrics = new CopyOnWriteArrayList<>();
  private final HttpServer server = HttpServer.create(loopback(), 0);

  public Collector() throws IOException {
    receive("/v1/traces", ExportTraceServiceRequest.parser(), requests);
    receive("/v1/metrics", ExportMetricsServiceRequest.parser(), metrics);
    server.start();
  }

  /** A JVM that exports here, with nothing but the endpoint set. */
  public Jvm exporting(Jdk jdk) {
    return exportingTo(server.getAddress().getPort(), jdk);
  }

  public static Jvm exportingTo(int port, Jdk jdk) {
    return Jvm.on(jdk).env("OTEL_EXPORTER_OTLP_ENDPOINT", "http://127.0.0.1:" + port);
  }

  public static InetSocketAddress loopback() throws UnknownHostException {
    return new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), 0);
  }

  /** Without a path. */
  public String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  public List<Exported> spans() {
    return Exported.in(requests);
  }

  /** In the order in which they came. */
  public List<ResourceMetrics> metrics() {
    return metrics.stream().flatMap(request -> request.getResourceMetricsList().stream()).toList();
  }

  private <T> void receive(String path, Parser<T> parser, List<T> received) {
    server.createContext(
        path,
        exchange -> {
          try (exchange) {
            received.add(parser.parseFrom(exchange.getRequestBody()));
            exchange.getResponseHeaders().set("Content-Type", "application/x-protobuf");
            exchange.sendResponseHeaders(200, -1);
          }
        });
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
