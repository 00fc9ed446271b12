package dev.holdfire.it.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.holdfire.it.harness.Collector;
import dev.holdfire.it.harness.Exported;
import dev.holdfire.it.harness.Jdk;
import dev.holdfire.it.harness.Jvm;
import dev.holdfire.it.harness.OnEachJdk;
import dev.holdfire.it.harness.Waits;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What only a real process shows: its streams, its exit, its restart and its ledger file. */
class GatewayIT {
  private final List<GatewayProcess> started = new ArrayList<>();
  private final HttpClient http = HttpClient.newHttpClient();
  @TempDir private Path home;
  private PlayedServer played;

  @BeforeEach
  void playServer() throws IOException {
    played = new PlayedServer();
  }

  @AfterEach
  void stop() throws IOException {
    started.forEach(GatewayProcess::close);
    played.close();
  }

  @OnEachJdk
  @Tag("slow")
  void aServerThatDiesMidWriteLeavesADoubtThatOutlastsTheGatewayUntilItIsResolved(Jdk jdk)
      throws Exception {
    GatewayProcess first =
        start(Jvm.on(jdk).env("DESK_TOKEN", "s3cret").env("TERM_SESSION_ID", "1"), played.after());
    Pipe server = played.started();
    first.host.call(1, "create");
    server.nextCall();
    server.close();
    assertThat(first.host.nextText()).contains("may have happened");
    assertThat(first.exitCode()).isEqualTo(PlayedServer.EXIT_CODE);

    GatewayProcess second =
        start(Jvm.on(jdk).env("DESK_TOKEN", "s3cret").env("TERM_SESSION_ID", "2"), played.after());
    server = played.started();
    second.host.call(1, "create");
    server.answer(
        server.next(), "{'tools':[{'name':'create','annotations':{'destructiveHint':true}}]}");
    Matcher refusal =
        Pattern.compile("\\(invocation (\\S+)\\) was not run again")
            .matcher(second.host.nextText());
    assertThat(refusal.find()).isTrue();

    Jvm.on(jdk)
        .env("XDG_STATE_HOME", home.toString())
        .launch("-jar", Jvm.AGENT.toString(), "ledger", "resolve", refusal.group(1), "not-applied")
        .succeeded();
    second.host.call(2, "create");
    server.answerWithText(server.next(), "ticket 1");
    assertThat(second.host.nextText()).isEqualTo("ticket 1");
    assertThat(first.log() + second.log()).doesNotContain("s3cret", "ERROR A ");
    try (Stream<Path> files = Files.list(home.resolve("holdfire"))) {
      assertThat(files)
          .isNotEmpty()
          .allSatisfy(
              file ->
                  assertThat(new String(Files.readAllBytes(file), UTF_8)).doesNotContain("s3cret"));
    }
  }

  @Test
  @Tag("slow")
  void aKilledGatewayLeavesNoProcessAndItsWriteHeldForThatAccountAlone() throws Exception {
    GatewayProcess first = start(jvm().env("DESK_TOKEN", "ann"), played.after());
    Pipe server = played.started();
    first.host.call(1, "create");
    server.nextCall();
    List<ProcessHandle> descendants = first.process.descendants().toList();
    first.process.destroyForcibly();
    assertThat(descendants).hasSizeGreaterThan(2);
    Waits.until(() -> descendants.stream().allMatch(process -> process.info().command().isEmpty()));

    GatewayProcess again = start(jvm().env("DESK_TOKEN", "ann"), played.after());
    server = played.started();
    again.host.call(1, "create");
    server.answer(
        server.next(), "{'tools':[{'name':'create','annotations':{'readOnlyHint':false}}]}");
    assertThat(again.host.nextText()).contains("was not run again");

    GatewayProcess other = start(jvm().env("DESK_TOKEN", "bob"), played.after());
    server = played.started();
    other.host.call(1, "create");
    assertThat(server.nextCall().at("/params/name").asText()).isEqualTo("create");
  }

  @Test
  void theAnswerToACancelledWriteIsKeptForTheNextGateway() throws Exception {
    GatewayProcess first = start(jvm(), played.after());
    Pipe server = played.started();
    first.host.call(1, "create");
    JsonNode write = server.nextCall();
    first.host.send(
        "{'jsonrpc':'2.0','method':'notifications/cancelled','params':{'requestId':1}}");
    assertThat(server.next().get("method").asText()).isEqualTo("notifications/cancelled");
    server.answerWithText(write, "ticket 1");
    first.host.next();
    List<ProcessHandle> descendants = first.process.descendants().toList();
    first.host.close();
    assertThat(first.exitCode()).isZero();
    Waits.until(() -> descendants.stream().allMatch(process -> process.info().command().isEmpty()));

    GatewayProcess second = start(jvm(), played.after());
    server = played.started();
    second.host.call(1, "create");
    server.answer(
        server.next(), "{'tools':[{'name':'create','annotations':{'readOnlyHint':false}}]}");
    assertThat(second.host.nextText()).isEqualTo("ticket 1");
  }

  @Test
  @Tag("slow")
  void theSessionOutlivesBadLinesAndItsOutputIsOnlyProtocol() throws Exception {
    GatewayProcess gateway = start(jvm(), played.after());
    Pipe server = played.started();
    server.send("Desk server running on stdio\n{'level':'info'}\n");
    gateway.host.send("not json");
    assertThat(gateway.host.next().at("/error/code").asInt()).isEqualTo(-32700);
    gateway.host.request(1, "ping", "{'filler':'" + "x".repeat(64_000_000) + "'}");
    JsonNode refusal = gateway.host.next();
    assertThat(refusal.get("id").asInt()).isEqualTo(1);
    assertThat(refusal.at("/error/message").asText()).contains("64 MB");

    String large = "\u00e9".repeat(5_000_000);
    gateway.host.call(2, "create");
    server.answerWithText(server.nextCall(), large);
    assertThat(gateway.host.nextText().equals(large)).isTrue();
    assertThat(gateway.log()).contains("Desk server running on stdio");
  }

  @Test
  void spansJoinTheHostsTraceAndObserveModeCountsTheDuplicate() throws Exception {
    String trace = "0af7651916cd43dd8448eb211c80319c";
    try (Collector collector = new Collector()) {
      GatewayProcess gateway =
          start(collector.exporting(Jdk.current()), played.after("--set", "mode=observe"));
      Pipe server = played.started();
      for (int id = 1; id <= 2; id++) {
        gateway.host.request(
            id,
            "tools/call",
            "{'name':'create','_meta':{'traceparent':'00-"
                + trace
                + "-b7ad6b716920333"
                + id
                + "-01'}}");
        server.answer(server.nextCall(), "{'content':[],'isError':true}");
        gateway.host.next();
      }
      server.close();
      gateway.exitCode();

      List<Exported> spans = collector.spans();
      HexFormat hex = HexFormat.of();
      assertThat(spans)
          .extracting(
              span ->
                  hex.formatHex(span.span().getTraceId().toByteArray())
                      + " "
                      + hex.formatHex(span.span().getParentSpanId().toByteArray())
                      + " "
                      + span.holdfire("would"))
          .containsExactly(trace + " b7ad6b7169203331 null", trace + " b7ad6b7169203332 refuse");
      assertThat(spans.get(1).id()).isEqualTo(spans.get(0).id());
      assertThat(gateway.log()).containsPattern("create +.* 1");
    }
  }

  @Test
  void aCommandKeepsItsLettersWhereThereIsNoLocale() throws Exception {
    Jvm jvm =
        jvm()
            .env("LC_ALL", "C")
            .through("sh", "-c", "exec \"$@\" \"$(printf 'J\\303\\266rg $x')\" ''", "sh");
    GatewayProcess gateway =
        start(jvm, List.of("printf", "{\"jsonrpc\":\"2.0\",\"method\":\"%s<%s>\"}"));

    assertThat(gateway.host.next().get("method").asText()).isEqualTo("J\u00f6rg $x<>");
  }

  @Test
  @Tag("slow")
  void aLauncherIsEndedBeforeItCanReportItsChildrensEnd() throws Exception {
    String launcher =
        "trap '' TERM; for i in {1..90}; do sleep 60 & done;"
            + " echo '{\"jsonrpc\":\"2.0\",\"method\":\"started\"}'; wait -n; exit 3";
    GatewayProcess gateway = start(jvm(), List.of("--", "bash", "-c", launcher));
    gateway.host.next();

    gateway.host.close();

    assertThat(gateway.exitCode()).isZero();
  }

  @Test
  void aCommandThatCannotStartIsOneLine() throws Exception {
    GatewayProcess gateway = start(jvm(), List.of("--", "no-such-server", "--token", "s3cret"));

    assertThat(gateway.exitCode()).isEqualTo(1);
    assertThat(gateway.log().lines())
        .singleElement()
        .asString()
        .contains("Cannot start \"no-such-server\"")
        .doesNotContain("s3cret");
    assertThat(gateway.host.nextLine()).isEmpty();
  }

  @Test
  void overHttpEachSessionHasItsOwnProcessAndStatelessHostsShareOne() throws Exception {
    URI endpoint = start(jvm(), played.after("--listen", "0")).endpoint();
    assertThat(endpoint.getHost()).isEqualTo("127.0.0.1");
    var initialized = post(endpoint, "'id':0,'method':'initialize','params':{}", "Accept", "*/*");
    Pipe own = played.started();
    own.answer(own.next(), "{}");
    String session = initialized.join().headers().firstValue("Mcp-Session-Id").orElseThrow();
    String call = "'id':1,'method':'tools/call','params':{'name':'create'}";
    var lost = post(endpoint, call, "Mcp-Session-Id", session);
    own.nextCall();
    own.close();
    assertThat(lost.join().body()).contains("may have happened");
    assertThat(post(endpoint, call, "Mcp-Session-Id", session).join().statusCode()).isEqualTo(404);

    String[] headers = {
      "MCP-Protocol-Version", "2026-07-28", "Mcp-Method", "tools/call", "Mcp-Name", "find"
    };
    String meta =
        "'_meta':{'io.modelcontextprotocol/protocolVersion':'2026-07-28','progressToken':'p'}";
    String read = "'id':1,'method':'tools/call','params':{'name':'find'," + meta + "}";
    var ann = post(endpoint, read, headers);
    Pipe shared = played.started();
    JsonNode anns = shared.next();
    var bob = post(endpoint, read, headers);
    JsonNode bobs = shared.next();
    shared.send(
        "{'jsonrpc':'2.0','method':'notifications/progress','params':{'progressToken':"
            + bobs.at("/params/_meta/progressToken")
            + "}}");
    shared.answerWithText(bobs, "for Bob");
    shared.answerWithText(anns, "for Ann");
    assertThat(bob.join().body()).contains("\"progressToken\":\"p\"", "for Bob", "\"id\":1}");
    assertThat(ann.join().body()).contains("for Ann", "\"id\":1}").doesNotContain("progress");
    headers[5] = "create";
    assertThat(post(endpoint, read.replace("find", "create"), headers).join().body())
        .contains("was not run again");
  }

  private CompletableFuture<HttpResponse<String>> post(
      URI endpoint, String members, String... headers) {
    String body = ("{'jsonrpc':'2.0'," + members + "}").replace('\'', '"');
    HttpRequest request =
        HttpRequest.newBuilder(endpoint)
            .headers(headers)
            .POST(HttpRequest.BodyPublishers.ofString(body))
            .build();
    return http.sendAsync(request, HttpResponse.BodyHandlers.ofString()).orTimeout(60, SECONDS);
  }

  private static Jvm jvm() {
    return Jvm.on(Jdk.current());
  }

  private GatewayProcess start(Jvm jvm, List<String> arguments) throws IOException {
    GatewayProcess gateway = new GatewayProcess(jvm, home, arguments);
    started.add(gateway);
    return gateway;
  }
}
