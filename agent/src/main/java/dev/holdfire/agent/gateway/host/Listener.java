package dev.holdfire.agent.gateway.host;

import dev.holdfire.agent.gateway.wire.Headers;
import dev.holdfire.agent.gateway.wire.Message;
import dev.holdfire.agent.gateway.wire.Threads;
import dev.holdfire.agent.log.Log;
import java.io.IOException;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Semaphore;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The gateway's HTTP endpoint. It keeps out web pages, which can reach any address on loopback. */
public final class Listener {
  private static final int MAX_CONNECTIONS = 2_000;
  private static final Pattern LOOPBACK =
      Pattern.compile("(localhost|127(\\.\\d{1,3}){3}|\\[::1])(:\\d+)?");

  private final ServerSocket socket;
  private final List<String> allowedOrigins;
  private final Sessions sessions;
  private final Semaphore places = new Semaphore(MAX_CONNECTIONS);

  /** The origins are those besides loopback's, such as {@code https://app.example.com}. */
  public Listener(ServerSocket socket, List<String> allowedOrigins, Sessions sessions) {
    this.socket = socket;
    this.allowedOrigins =
        allowedOrigins.stream()
            .map(origin -> origin.toLowerCase(Locale.ROOT).replaceFirst("/$", ""))
            .toList();
    this.sessions = sessions;
  }

  /** Serves until its socket is closed. */
  public void serve() {
    while (!socket.isClosed()) {
      try {
        accept(socket.accept());
      } catch (IOException fault) {
        Log.warn("accept", () -> "A connection could not be accepted: " + fault.getMessage());
        Threads.awaitUntil(socket::isClosed, Duration.ofMillis(100));
      }
    }
  }

  void take(
      String method, String target, String host, Headers headers, byte[] body, HttpReply reply) {
    String path = target.replaceFirst("/?(\\?.*)?$", "");
    if (!isAllowed(host, headers.get("Origin"))) {
      reply.refuse(
          403, "The request's Origin or Host is foreign. The gateway's --allow-origin admits one.");
    } else if (!path.isEmpty()
        && !path.equals("/mcp")
        && !path.equals(sessions.path().replaceFirst("/$", ""))) {
      reply.refuse(404, "The endpoint is /mcp.");
    } else if (List.of("GET", "HEAD", "DELETE", "OPTIONS").contains(method)) {
      sessions.other(method, headers, reply);
    } else if (!method.equals("POST")) {
      reply.addHeader("Allow", "GET, POST, DELETE");
      reply.refuse(405, "Send messages with POST.");
    } else {
      Message message = Message.parse(body);
      if (message == null) {
        reply.refuse(400, Message.notJson());
      } else {
        sessions.post(message, headers, reply);
      }
    }
  }

  private void accept(Socket accepted) throws IOException {
    if (!places.tryAcquire()) {
      Log.warn("connections", () -> "A connection was refused: " + MAX_CONNECTIONS + " are open.");
      accepted.close();
      return;
    }
    Threads.run(
        () -> {
          try {
            new HostConnection(accepted, this).serve();
          } finally {
            places.release();
          }
        });
  }

  /** A page that has pointed its own name at loopback shows that name as the host. */
  private boolean isAllowed(String host, @Nullable String origin) {
    boolean isOwnHost =
        !socket.getInetAddress().isLoopbackAddress()
            || host.isEmpty()
            || LOOPBACK.matcher(host).matches()
            || allowedOrigins.stream().anyMatch(allowed -> allowed.endsWith("//" + host));
    String page = origin == null ? null : origin.toLowerCase(Locale.ROOT);
    return isOwnHost
        && (page == null
            || allowedOrigins.contains(page)
            || LOOPBACK.matcher(page.replaceFirst("^https?://", "")).matches());
  }
}
