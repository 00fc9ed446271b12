package dev.holdfire.benchmarks;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/** An OTLP receiver on loopback that counts the bytes it gets, and keeps none. */
final class Discarder implements AutoCloseable {
  private final HttpServer server =
      HttpServer.create(
          new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), 0), 0);
  private final AtomicLong bytes = new AtomicLong();

  Discarder() throws IOException {
    server.createContext(
        "/",
        exchange -> {
          try (exchange) {
            bytes.addAndGet(exchange.getRequestBody().transferTo(OutputStream.nullOutputStream()));
            exchange.sendResponseHeaders(200, -1);
          }
        });
    server.start();
  }

  /** With these, either agent sends its spans here and nothing anywhere else. */
  List<String> options() {
    return List.of(
        "-Dotel.exporter.otlp.endpoint=http://127.0.0.1:" + server.getAddress().getPort(),
        "-Dotel.metrics.exporter=none",
        "-Dotel.logs.exporter=none");
  }

  /** Fails if a run that was meant to export has sent nothing. */
  void requireSpans() {
    if (bytes.getAndSet(0) == 0) {
      throw new IllegalStateException("No span was exported");
    }
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
