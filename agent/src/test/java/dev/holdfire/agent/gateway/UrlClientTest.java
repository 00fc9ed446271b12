package dev.holdfire.agent.gateway;

import static dev.holdfire.agent.gateway.Desk.STATELESS;
import static dev.holdfire.agent.gateway.Desk.call;
import static dev.holdfire.agent.gateway.Desk.cancel;
import static dev.holdfire.agent.gateway.Desk.message;
import static dev.holdfire.agent.gateway.Desk.request;
import static dev.holdfire.agent.gateway.Desk.result;
import static dev.holdfire.agent.gateway.Desk.text;
import static dev.holdfire.agent.gateway.Desk.textOf;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.agent.gateway.PlayedHttpServer.Asked;
import dev.holdfire.agent.gateway.relay.Relay;
import dev.holdfire.agent.gateway.server.UrlClient;
import dev.holdfire.agent.gateway.wire.Headers;
import dev.holdfire.agent.gateway.wire.Message;
import dev.holdfire.agent.gateway.wire.RawJson;
import dev.holdfire.agent.gateway.wire.Threads;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A host on standard streams, and a server at a URL. */
class UrlClientTest {
  private final BlockingQueue<Message> atHost = new LinkedBlockingQueue<>();
  private PlayedHttpServer server;
  private UrlClient client;
  private Relay relay;

  @BeforeEach
  void start() throws IOException {
    server = new PlayedHttpServer();
    client = new UrlClient(server.asServer());
    relay = new Relay(new Desk("").guarding(false, false), client, atHost::add, true);
    client.readInto(relay);
  }

  @AfterEach
  void stop() {
    server.close();
    client.endSession();
  }

  @Test
  void itKeepsTheSessionListensAndBeginsANewSessionWhenThatHasExpired() throws IOException {
    Threads.run(() -> host(request(0, "initialize", "{}")));
    initialize("one");
    Desk.next(atHost);
    host(Message.request(RawJson.ABSENT, "notifications/initialized", RawJson.ABSENT));
    Desk.next(server.streams).stream(
        ": hello\n\ndata: {\"jsonrpc\":\"2.0\",\r\ndata: \"method\":\"news\"}\r\n\r\n");
    assertThat(Desk.next(atHost).method()).isEqualTo("news");

    Asked expired = sent(call(1, "create"));
    expired.respond(404, "");
    initialize("two");
    Asked again = server.next();
    again.answer("ticket 1");

    assertThat(List.of(expired.header("Mcp-Session-Id"), again.header("Mcp-Session-Id")))
        .containsExactly("one", "two");
    assertThat(again.header("MCP-Protocol-Version")).isEqualTo("2025-11-25");
    assertThat(textOf(Desk.next(atHost))).isEqualTo("ticket 1");
  }

  @Test
  void itResumesAStreamForItsAnswer() throws IOException {
    sent(call(1, "create")).stream("id: e7\nretry: 1\ndata:\n\n").close();
    Asked resumed = Desk.next(server.streams);
    resumed.stream("data: " + text(call(1, "create"), "ticket 1").json() + "\n\n");

    assertThat(resumed.header("Last-Event-ID")).isEqualTo("e7");
    assertThat(textOf(Desk.next(atHost))).isEqualTo("ticket 1");
  }

  @Test
  void aRefusedResumptionDoesNotTurnTheWriteAway() throws IOException {
    sent(call(1, "create")).stream("id: e7\nretry: 1\ndata:\n\n").close();
    Desk.next(server.streams).respond(404, "");

    assertLostAndHeld();
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 200, 303, 408, 503})
  void aWriteWithoutAnAnswerIsSentOnce(int status) throws IOException {
    Asked write = sent(call(1, "create")).with("Retry-After", "0").with("Location", "/desk");
    if (status == 0) {
      write.close();
    } else {
      write.respond(status, "<html>");
    }

    assertLostAndHeld();
  }

  @Test
  void aWriteThatIsTurnedAwayOrRedirectedRuns() throws IOException {
    sent(call(1, "create")).respond(429, "");
    assertThat(textOf(Desk.next(atHost))).contains("429").doesNotContain("may have happened");
    sent(call(2, "create")).with("Location", "/desk/").respond(307, "");
    server.next().answer("ticket 1");

    assertThat(textOf(Desk.next(atHost))).isEqualTo("ticket 1");
  }

  @Test
  void aConnectionThatTheServerHasClosedMakesNoDoubt() throws IOException {
    sent(call(1, "create")).answer("ticket 1");
    Desk.next(atHost);
    server.close();
    host(call(2, "create"));

    assertThat(textOf(Desk.next(atHost)))
        .contains("was not sent")
        .doesNotContain("may have happened");
  }

  @Test
  void aStatelessCallGetsItsHeadersAndIsCancelledByClosingItsStream() {
    String params =
        "{'name':'create','arguments':{'region':'Z\u00fcrich'},'_meta':{" + STATELESS + "}}";
    Asked write = sent(request(1, "tools/call", params));
    host(cancel(1));
    host(request(2, "tools/call", params));

    assertThat(
            Stream.of("MCP-Protocol-Version", "Mcp-Method", "Mcp-Name", "Mcp-Param-Region")
                .map(write::header))
        .containsExactly("2026-07-28", "tools/call", "create", "=?base64?WsO8cmljaA==?=");
    assertThat(textOf(Desk.next(atHost))).contains("an identical call ended");
  }

  private void assertLostAndHeld() {
    assertThat(textOf(Desk.next(atHost))).contains("may have happened");
    host(call(2, "create"));
    assertThat(textOf(Desk.next(atHost))).contains("was not run again");
    assertThat(server.asked).isEmpty();
  }

  private void initialize(String session) throws IOException {
    Asked asked = server.next();
    asked
        .with("Mcp-Session-Id", session)
        .respond(
            200, result(asked.message(), "{'protocolVersion':'2025-11-25'}").json().toString());
  }

  private void host(Message message) {
    relay.fromHost(message, Headers.NONE, atHost::add);
  }

  private Asked sent(Message message) {
    host(message);
    return server.next();
  }
}
