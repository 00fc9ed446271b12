package dev.holdfire.agent.gateway;

import static dev.holdfire.agent.gateway.Desk.STATELESS;
import static dev.holdfire.agent.gateway.Desk.call;
import static dev.holdfire.agent.gateway.Desk.cancel;
import static dev.holdfire.agent.gateway.Desk.message;
import static dev.holdfire.agent.gateway.Desk.request;
import static dev.holdfire.agent.gateway.Desk.result;
import static dev.holdfire.agent.gateway.Desk.text;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.agent.gateway.PlayedHttpServer.Asked;
import dev.holdfire.agent.gateway.host.Listener;
import dev.holdfire.agent.gateway.host.ProxiedSessions;
import dev.holdfire.agent.gateway.host.Sessions;
import dev.holdfire.agent.gateway.wire.Message;
import dev.holdfire.agent.gateway.wire.Threads;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Hosts on HTTP, and a server at a URL. */
class ListenerTest {
  private static final String ANN = "Authorization: Bearer ann";
  private static final String SESSION = "Mcp-Session-Id: s1";

  private final List<Socket> connections = new ArrayList<>();
  private PlayedHttpServer server;
  private ServerSocket socket;

  @BeforeEach
  void start() throws IOException {
    server = new PlayedHttpServer();
    socket = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    Sessions sessions = new ProxiedSessions(new Desk("").guarding(false, true), server.asServer());
    Threads.run(new Listener(socket, List.of("https://app.example"), sessions)::serve);
  }

  @AfterEach
  void stop() throws IOException {
    socket.close();
    server.close();
    for (Socket connection : connections) {
      connection.close();
    }
  }

  @Test
  void statusesHeadersAndEventsPassThrough() throws IOException {
    Socket refused = post(request(1, "initialize", "{}"), ANN, "X-Own: 1");
    Asked asked = server.next();
    asked.with("WWW-Authenticate", "Bearer").respond(401, "Sign in");
    assertThat(List.of(asked.header("Authorization"), asked.header("X-Own")))
        .containsExactly("Bearer ann", "1");
    assertThat(all(refused))
        .startsWith("HTTP/1.1 401")
        .containsIgnoringCase("WWW-Authenticate: Bearer")
        .endsWith("Sign in");

    String events =
        "id: 1\nretry: 5\ndata:\n\n: alive\nid: 2\ndata: "
            + text(call(2, "create"), "ticket 1").json()
            + "\n\n";
    Socket streamed = post(call(2, "create"));
    server.next().stream(events).close();
    assertThat(all(streamed)).contains("text/event-stream").endsWith("\r\n\r\n" + events);
  }

  @Test
  void aHostThatDisconnectsGetsTheResultInItsNextSessionAndNobodyElseDoes() throws IOException {
    Socket first = post(call(1, "create"), ANN, SESSION);
    Asked write = server.next();
    leave(first);
    write.answer("Ann has ticket 1");

    Socket bob = post(call(1, "create"), "Authorization: Bearer bob");
    server.next().answer("Bob has ticket 2");
    assertThat(all(bob)).contains("Bob has ticket 2");
    Socket nobody = post(call(1, "create"));
    server.next().answer("ticket 3");
    assertThat(all(nobody)).contains("ticket 3");
    assertThat(all(post(call(1, "create"), ANN, "Mcp-Session-Id: s2")))
        .contains("Ann has ticket 1");
  }

  @Test
  void aHostThatResumesItsStreamHasHeardOfTheSuccess() throws IOException {
    String answer = "id: 2\ndata: " + text(call(1, "create"), "ticket 1").json() + "\n\n";
    Socket first = post(call(1, "create"), SESSION);
    Asked write = server.next().stream("id: 1\ndata:\n\n");
    leave(first);
    write.close();
    Socket resumed = send("GET", "", SESSION, "Last-Event-ID: 1");
    Desk.next(server.streams).stream(answer).close();
    assertThat(all(resumed)).contains("ticket 1");

    Socket next = post(call(2, "create"), SESSION);
    server.next().answer("ticket 2");
    assertThat(all(next)).contains("ticket 2");
  }

  @Test
  void aLostAnswerIsAnErrorThatTheHostCanReadAndHoldsItsRepeat() throws IOException {
    Socket first = post(call(1, "plain"), SESSION);
    server.next().close();

    assertThat(all(first)).startsWith("HTTP/1.1 200").contains("\"error\"", "may have happened");
    assertThat(all(post(call(1, "plain"), "Mcp-Session-Id: s2"))).contains("was not run again");
  }

  @Test
  void thePersonIsAskedOnTheRepeatsOwnStream() throws IOException {
    Socket initialize = post(request(0, "initialize", "{'capabilities':{'elicitation':{}}}"));
    server.next().with("Mcp-Session-Id", "s1").answer("hello");
    all(initialize);
    Socket first = post(call(1, "create"), SESSION);
    server.next().close();
    all(first);

    BufferedReader repeat =
        new BufferedReader(
            new InputStreamReader(post(call(2, "create"), SESSION).getInputStream(), UTF_8));
    String event =
        repeat.lines().filter(line -> line.startsWith("data: ")).findFirst().orElseThrow();
    Message question = Message.parse(event.substring("data: ".length()).getBytes(UTF_8));
    assertThat(
            all(
                post(
                    result(question, "{'action':'accept','content':{'happened':false}}"), SESSION)))
        .startsWith("HTTP/1.1 202");
    server.next().answer("ticket 1");

    assertThat(repeat.lines()).contains("data: " + text(call(2, "create"), "ticket 1").json());
  }

  @Test
  void twoHostsMayCallAnUnclassifiedToolAtOnce() throws IOException {
    List<Socket> hosts =
        List.of(post(call(1, "plain"), SESSION), post(call(1, "plain"), "Mcp-Session-Id: s2"));
    for (Asked asked : List.of(server.next(), server.next())) {
      asked.answer("sunny");
    }

    for (Socket host : hosts) {
      assertThat(all(host)).contains("sunny");
    }
  }

  @Test
  void aStatelessHostCancelsByClosingAndItsHeadersMustMatch() throws IOException {
    Message call = call(1, "create", "'_meta':{" + STATELESS + "}");
    String[] headers = {
      "MCP-Protocol-Version: 2026-07-28", "Mcp-Method: tools/call", "Mcp-Name: create"
    };
    Socket first = post(call, headers);
    server.next();
    leave(first);

    assertThat(all(post(call, headers))).contains("an identical call ended");
    assertThat(all(post(call, headers[0], headers[1], "Mcp-Name: find")))
        .startsWith("HTTP/1.1 400")
        .contains("-32020");
  }

  @ParameterizedTest
  @CsvSource({
    "Origin: https://evil.example,403",
    "Origin: null,403",
    "Origin: http://localhost.evil.example,403",
    "Host: evil.example,403",
    "Origin: http://localhost:6274,202",
    "Origin: https://app.example,202",
    "Host: [::1]:80,202"
  })
  void aForeignPageIsRefused(String header, int status) throws IOException {
    assertThat(all(post(cancel(1), header))).startsWith("HTTP/1.1 " + status);
  }

  @Test
  void badRequestsAreRefusedWithoutTheServer() throws IOException {
    assertThat(all(send("POST", "{oops"))).startsWith("HTTP/1.1 400").contains("-32700");
    assertThat(all(send("PUT", "{}"))).startsWith("HTTP/1.1 405");
    assertThat(all(connect("POST /mcp HTTP/1.1\r\nContent-Length: 70000000\r\n\r\n")))
        .startsWith("HTTP/1.1 413")
        .contains("64 MB");
    assertThat(all(connect("nonsense\r\n\r\n"))).startsWith("HTTP/1.1 400");
    assertThat(server.asked).isEmpty();
  }

  /** Returns once the gateway has seen it, which it shows by closing its own side. */
  private static void leave(Socket host) throws IOException {
    host.shutdownOutput();
    all(host);
  }

  private Socket post(Message message, String... headers) throws IOException {
    return send("POST", message.json().toString(), headers);
  }

  /** In HTTP/1.0 a response is plain, and ends with its connection. */
  private Socket send(String method, String body, String... headers) throws IOException {
    String lines = Stream.of(headers).map(header -> header + "\r\n").collect(Collectors.joining());
    return connect(
        method
            + " /mcp HTTP/1.0\r\n"
            + lines
            + "Content-Length: "
            + body.length()
            + "\r\n\r\n"
            + body);
  }

  private Socket connect(String request) throws IOException {
    Socket connection = new Socket(socket.getInetAddress(), socket.getLocalPort());
    connections.add(connection);
    connection.setSoTimeout(60_000);
    connection.getOutputStream().write(request.getBytes(UTF_8));
    return connection;
  }

  private static String all(Socket connection) throws IOException {
    return new String(connection.getInputStream().readAllBytes(), UTF_8);
  }
}
