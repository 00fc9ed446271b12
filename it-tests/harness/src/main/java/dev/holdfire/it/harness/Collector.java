package dev.holdfire.it.harness;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.opentelemetry.proto.collector.trace.v1.ExportTraceServiceRequest;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** An OTLP receiver on the loopback interface. */
public final class Collector implements AutoCloseable {
  private final List<ExportTraceServiceRequest> requests = new CopyOnWriteArrayList<>();
  private final HttpServer server = HttpServer.create(loopback(), 0);

  public Collector() throws IOException {
    server.createContext("/v1/traces", this::receive);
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

  public List<Exported> spans() {
    return Exported.in(requests);
  }

  private void receive(HttpExchange exchange) throws IOException {
    try (exchange) {
      requests.add(ExportTraceServiceRequest.parseFrom(exchange.getRequestBody()));
      exchange.getResponseHeaders().set("Content-Type", "application/x-protobuf");
      exchange.sendResponseHeaders(200, -1);
    }
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
