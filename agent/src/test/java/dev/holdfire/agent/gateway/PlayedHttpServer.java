package dev.holdfire.agent.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.holdfire.agent.gateway.server.UrlServer;
import dev.holdfire.agent.gateway.wire.Headers;
import dev.holdfire.agent.gateway.wire.Message;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

/** An HTTP server whose requests a test answers. Lists are answered for it. */
final class PlayedHttpServer implements AutoCloseable {
  final BlockingQueue<Asked> asked = new LinkedBlockingQueue<>();
  final BlockingQueue<Asked> streams = new LinkedBlockingQueue<>();
  private final HttpServer server;

  record Asked(HttpExchange exchange, Message message) {
    String header(String name) {
      return exchange.getRequestHeaders().getFirst(name);
    }

    Asked with(String name, String value) {
      exchange.getResponseHeaders().add(name, value);
      return this;
    }

    void respond(int status, String body) throws IOException {
      byte[] bytes = body.getBytes(UTF_8);
      with("Content-Type", "application/json");
      exchange.sendResponseHeaders(status, bytes.length == 0 ? -1 : bytes.length);
      exchange.getResponseBody().write(bytes);
      exchange.close();
    }

    void answer(String text) throws IOException {
      respond(200, Desk.text(message, text).json().toString());
    }

    Asked stream(String events) throws IOException {
      if (exchange.getResponseCode() < 0) {
        with("Content-Type", "text/event-stream").exchange.sendResponseHeaders(200, 0);
      }
      exchange.getResponseBody().write(events.getBytes(UTF_8));
      exchange.getResponseBody().flush();
      return this;
    }

    /** With no response begun, this drops the connection. */
    void close() {
      exchange.close();
    }
  }

  PlayedHttpServer() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          Asked request =
              new Asked(exchange, Message.parse(exchange.getRequestBody().readAllBytes()));
          if (request.message == null) {
            streams.add(request);
          } else if (request.message.is("tools/list")) {
            request.respond(200, Desk.result(request.message, Desk.TOOLS).json().toString());
          } else if (request.message.isRequest()) {
            asked.add(request);
          } else {
            request.respond(202, "");
          }
        });
    server.start();
  }

  UrlServer asServer() {
    return new UrlServer(
        "http://127.0.0.1:" + server.getAddress().getPort() + "/desk", Headers.NONE);
  }

  Asked next() {
    return Desk.next(asked);
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
