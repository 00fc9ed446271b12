package dev.holdfire.demo.runner;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import io.opentelemetry.proto.collector.trace.v1.ExportTraceServiceRequest;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** Receives OTLP over HTTP, as a collector would. It keeps spans and discards other signals. */
final class SpanReceiver implements HttpHandler {
  private final List<ExportedSpan> spans = new CopyOnWriteArrayList<>();

  /** In the order in which they started. */
  List<ExportedSpan> spans() {
    return spans.stream().sorted(Comparator.comparing(ExportedSpan::start)).toList();
  }

  @Override
  public void handle(HttpExchange exchange) throws IOException {
    try (exchange) {
      byte[] body = exchange.getRequestBody().readAllBytes();
      if (exchange.getRequestURI().getPath().equals("/v1/traces")) {
        ExportTraceServiceRequest.parseFrom(body).getResourceSpansList().stream()
            .flatMap(resource -> resource.getScopeSpansList().stream())
            .flatMap(scope -> scope.getSpansList().stream())
            .map(ExportedSpan::of)
            .forEach(spans::add);
      }
      exchange.getResponseHeaders().set("Content-Type", "application/x-protobuf");
      LoopbackServer.respond(exchange, 200, new byte[0]);
    }
  }
}
