package dev.holdfire.it.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.BasicAuthenticator;
import com.sun.net.httpserver.Filter;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;

class JdkServerIT extends PlainServerCases {
  @Override
  int start() throws IOException {
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.setExecutor(Desk.POOL);
    server.createContext("/plain", JdkServerIT::answer);
    server
        .createContext("/filtered", JdkServerIT::answer)
        .getFilters()
        .add(Filter.beforeHandler("nothing", exchange -> {}));
    server.createContext("/pool", exchange -> Desk.POOL.execute(() -> answer(exchange)));
    server.createContext("/thread", exchange -> new Thread(() -> answer(exchange)).start());
    server.createContext(
        "/streamed",
        exchange -> {
          String title = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
          exchange.sendResponseHeaders(200, 0);
          new Thread(() -> write(exchange, Desk.handle(title))).start();
        });
    server
        .createContext("/secured", JdkServerIT::answer)
        .setAuthenticator(
            new BasicAuthenticator("desk") {
              @Override
              public boolean checkCredentials(String user, String password) {
                return true;
              }
            });
    server.start();
    return server.getAddress().getPort();
  }

  @Override
  List<String> routes() {
    return List.of("/plain", "/filtered");
  }

  @Override
  List<String> detachedRoutes() {
    return List.of("/pool", "/thread", "/streamed");
  }

  private static void answer(HttpExchange exchange) {
    try {
      String result = Desk.handle(new String(exchange.getRequestBody().readAllBytes(), UTF_8));
      exchange.sendResponseHeaders(200, result.length());
      write(exchange, result);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void write(HttpExchange exchange, String text) {
    try (exchange) {
      exchange.getResponseBody().write(text.getBytes(UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
