package dev.holdfire.it.mcp;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.it.harness.Collector;
import dev.holdfire.it.harness.Fork;
import dev.holdfire.it.harness.Jvm;
import dev.holdfire.it.harness.Reply;
import dev.holdfire.it.harness.ScriptedServer;
import dev.holdfire.it.harness.Waits;
import dev.holdfire.it.turns.McpDesk;
import io.modelcontextprotocol.client.McpClient;
import io.modelcontextprotocol.client.McpSyncClient;
import io.modelcontextprotocol.client.transport.HttpClientStreamableHttpTransport;
import io.modelcontextprotocol.spec.McpSchema.CallToolRequest;
import java.io.IOException;
import java.net.http.HttpRequest;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The agent is in the server's JVM, and the clients have none. */
class ServerIT {
  private static final List<String> AGENT = List.of("-javaagent:" + Jvm.AGENT);
  private static final String LOST = "may have happened";
  private static Collector collector;
  private static ServerProcess guarded;
  private static ServerProcess bare;
  private static ServerProcess picky;

  private final String title = Fork.unique();

  @BeforeAll
  static void start() throws IOException {
    collector = new Collector();
    guarded =
        new ServerProcess(
            List.of(
                AGENT.get(0),
                "-Dotel.exporter.otlp.endpoint=" + collector.url(),
                "-Dotel.bsp.schedule.delay=100"));
    picky =
        new ServerProcess(
            List.of(AGENT.get(0) + "=meta-keys=team,tool.write_with_meta.meta-keys=team,other"));
    bare = new ServerProcess(List.of());
  }

  @AfterAll
  static void stop() {
    guarded.close();
    bare.close();
    picky.close();
    collector.close();
  }

  private static String inNewSession(ServerProcess server, String form, String tool, String title) {
    try (Caller caller = Caller.of(server, form)) {
      return caller.call(tool, title);
    }
  }

  private static String keyed(
      ServerProcess server, String form, String tool, String title, Object key, String user) {
    try (Caller caller = Caller.of(server, form)) {
      return caller.call(
          tool, title, Map.of(McpDesk.KEY, key, McpDesk.INVOCATION, Fork.unique(), "user", user));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"sync", "async", "stateless", "modern"})
  void aCallWithAKeyWritesOnceInAnySession(String form) {
    for (ServerProcess server : List.of(bare, bare, guarded, guarded)) {
      assertThat(keyed(server, form, "write", title, title, "ann")).isEqualTo("accepted");
    }
    assertThat(bare.work.count(title)).isEqualTo(2);
    assertThat(guarded.work.count(title)).isOne();

    assertThat(keyed(guarded, form, "write", title, title + 2, "ann")).isEqualTo("accepted");
    assertThat(guarded.work.count(title)).isEqualTo(2);
  }

  @ParameterizedTest
  @ValueSource(strings = {"sync", "stateless", "modern"})
  void aBadKeyIsAnErrorOfTheProtocolIfTheCallWrites(String form) {
    assertThat(keyed(guarded, form, "write", title, "k".repeat(256), "ann"))
        .startsWith("io.modelcontextprotocol.")
        .contains("dev.holdfire/key is too long");
    assertThat(keyed(guarded, form, "write", title, List.of(7), "ann"))
        .startsWith("io.modelcontextprotocol.")
        .contains("dev.holdfire/key is not text");
    assertThat(guarded.work.count(title)).isZero();

    assertThat(keyed(guarded, form, "read", title, List.of(7), "ann")).isEqualTo("accepted");
  }

  @Test
  void aKeyDoesNotGiveOneUserTheResultOfAnother() {
    assertThat(keyed(guarded, "sync", "delegate", title, title, "ann")).isEqualTo("accepted");
    assertThat(keyed(guarded, "sync", "delegate", title, title, "ann")).isEqualTo("accepted");
    assertThat(keyed(guarded, "sync", "delegate", title, title, "bob"))
        .startsWith(Caller.ERROR_RESULT)
        .contains("already applied");
    assertThat(guarded.work.count(title)).isOne();
  }

  @ParameterizedTest
  @ValueSource(strings = {"sync", "async", "stateless"})
  void aResultGoesOnlyToTheSameHttpCredentials(String form) {
    List<String> answers = new ArrayList<>();
    for (String user : List.of("ann", "bob", "ann")) {
      var transport =
          HttpClientStreamableHttpTransport.builder(guarded.baseUrl())
              .endpoint("/" + form + "/mcp")
              .requestBuilder(HttpRequest.newBuilder().header("Authorization", "Bearer " + user))
              .build();
      try (Caller caller = Caller.of(transport, Duration.ofMinutes(1))) {
        answers.add(caller.call("write", title, Map.of(McpDesk.KEY, title)));
      }
    }
    assertThat(answers).startsWith("accepted").endsWith("accepted");
    assertThat(answers.get(1)).startsWith(Caller.ERROR_RESULT).contains("already applied");
    assertThat(guarded.work.count(title)).isOne();
  }

  @Test
  void aRefusalIsMarkedAndTheSpansNameTheCaller() {
    String lost = title + Work.LOSES;
    try (McpSyncClient client = McpClient.sync(guarded.transport("sync")).build()) {
      CallToolRequest request =
          new CallToolRequest(
              "spring_write",
              Map.of("title", lost),
              Map.of(McpDesk.KEY, title, McpDesk.INVOCATION, title));
      assertThat(client.callTool(request).meta()).isNull();
      assertThat(client.callTool(request).meta()).containsEntry("dev.holdfire/refusal", "in_doubt");
    }
    Waits.until(
        () ->
            collector.spans().stream()
                    .filter(span -> title.equals(span.holdfire("caller.invocation.id")))
                    .filter(span -> !title.equals(span.id()))
                    .count()
                == 2);
  }

  @ParameterizedTest
  @ValueSource(strings = {"sync", "async", "stateless", "modern"})
  void aWriteInDoubtIsRefusedInEverySession(String form) {
    String lost = title + Work.LOSES;
    inNewSession(bare, form, "write", lost);
    inNewSession(bare, form, "write", lost);
    assertThat(bare.work.count(lost)).isEqualTo(2);

    assertThat(inNewSession(guarded, form, "write", lost)).doesNotStartWith(Caller.ERROR_RESULT);
    assertThat(inNewSession(guarded, form, "write", lost))
        .startsWith(Caller.ERROR_RESULT)
        .contains("write", LOST, "Do not repeat");
    assertThat(guarded.work.count(lost)).isOne();
    assertThat(inNewSession(guarded, form, "write", title)).isEqualTo("accepted");
    assertThat(inNewSession(guarded, form, "write", title)).isEqualTo("accepted");
  }

  @ParameterizedTest
  @CsvSource({"sync, write", "stateless, write", "modern, write", "sync, spring_write"})
  void aHandlerThatChangedNothingMayRunAgain(String form, String tool) {
    try (ScriptedServer backend = new ScriptedServer();
        Caller caller = Caller.of(guarded, form)) {
      backend.always(request -> Reply.status(Integer.parseInt(request.target().substring(1))));
      Map<String, Boolean> isHeld =
          Map.of(
              Work.WANTS_SIGN_IN + title, false,
              Work.POSTS + backend.url("/429 ") + title, false,
              Work.GETS + backend.url("/503 ") + title, false,
              Work.POSTS + backend.url("/503 ") + title, true,
              Work.GETS + backend.url("/200 ") + title + Work.LOSES, true);

      isHeld.forEach(
          (failing, held) -> {
            assertThat(caller.call(tool, failing)).isNotEqualTo("accepted");
            assertThat(caller.call(tool, failing).contains("was not run again"))
                .as(failing)
                .isEqualTo(held);
          });
    }
  }

  @Test
  void serversInOneJvmHoldTheirOwnWrites() {
    String lost = title + Work.LOSES;
    List<String> forms = List.of("sync", "async", "stateless", "modern");
    forms.forEach(form -> inNewSession(guarded, form, "write", lost));
    forms.forEach(form -> inNewSession(guarded, form, "write", lost));
    assertThat(guarded.work.count(lost)).isEqualTo(forms.size());
  }

  @ParameterizedTest
  @CsvSource({"sync, write", "modern, write", "sync, write_with_meta", "sync, write_with_context"})
  void ofMetaTheApplicationsKeysCountAndAHostsDoNot(String form, String tool) {
    String lost = title + Work.LOSES;
    try (Caller caller = Caller.of(guarded, form)) {
      for (String user : List.of("ann", "bob", "ann")) {
        caller.call(tool, lost, Map.of("userId", user, "vscode.requestId", Fork.unique()));
      }
    }
    assertThat(guarded.work.count(lost)).isEqualTo(2);
  }

  @ParameterizedTest
  @ValueSource(strings = {"write", "write_with_meta", "write_with_context"})
  void namedKeysOfMetaAreTheOnlyOnesThatCount(String tool) {
    String lost = title + Work.LOSES;
    try (Caller caller = Caller.of(picky, "sync")) {
      for (String team : List.of("red", "blue", "red")) {
        caller.call(tool, lost, Map.of("team", team, "nonce", Fork.unique()));
      }
    }
    assertThat(picky.work.count(lost)).isEqualTo(2);
  }

  @ParameterizedTest
  @ValueSource(strings = {"sync", "async", "stateless", "modern"})
  void aTwinOfARunningWriteIsRefused(String form) {
    String hanging = title + Work.HANGS;
    Thread first = new Thread(() -> inNewSession(guarded, form, "write", hanging));
    first.setDaemon(true);
    first.start();
    Waits.until(() -> guarded.work.count(hanging) == 1);
    assertThat(inNewSession(guarded, form, "write", hanging))
        .startsWith(Caller.ERROR_RESULT)
        .contains("still running");
    assertThat(guarded.work.count(hanging)).isOne();
  }

  @ParameterizedTest
  @ValueSource(strings = {"sync", "async"})
  void aToolWithoutHintsIsHeldInItsSessionAlone(String form) {
    String lost = title + Work.LOSES;
    try (Caller caller = Caller.of(guarded, form)) {
      assertThat(caller.call("plain", lost)).contains("the far side did not answer", LOST);
      assertThat(caller.call("plain", lost)).startsWith(Caller.ERROR_RESULT);
    }
    inNewSession(guarded, form, "plain", lost);
    assertThat(guarded.work.count(lost)).isEqualTo(2);
  }

  @ParameterizedTest
  @ValueSource(strings = {"read", "annotated_read"})
  void aFailingReadIsCappedInEachSession(String tool) {
    String lost = title + Work.LOSES;
    for (int session = 1; session <= 2; session++) {
      try (Caller caller = Caller.of(guarded, "sync")) {
        IntStream.range(0, 3)
            .forEach(n -> assertThat(caller.call(tool, lost)).doesNotContain(LOST));
        assertThat(caller.call(tool, lost)).startsWith(Caller.ERROR_RESULT).contains("limit of 3");
      }
      assertThat(guarded.work.count(lost)).isEqualTo(3L * session);
    }
  }

  @Test
  void anAnnotatedMethodIsTheToolAndItsKeyHoldsAcrossSessions() {
    for (int i = 0; i < 2; i++) {
      try (Caller caller = Caller.of(guarded, "sync")) {
        assertThat(caller.send("annotated_write", Map.of("key", title, "title", title)))
            .isEqualTo("accepted");
      }
    }
    assertThat(guarded.work.count(title)).isOne();
  }

  @Test
  void aToolMayAskForInputManyTimes() {
    assertThat(inNewSession(guarded, "modern", "write", ModernServer.ASKS + title))
        .isEqualTo("accepted");
    assertThat(guarded.work.count(ModernServer.ASKS + title)).isOne();
  }

  @Test
  void aStreamedAnswerIsTheEndOfTheCall() {
    String lost = ModernServer.STREAMS + title + Work.LOSES;
    inNewSession(guarded, "modern", "write", lost);
    assertThat(inNewSession(guarded, "modern", "write", lost)).startsWith(Caller.ERROR_RESULT);
    assertThat(guarded.work.count(lost)).isOne();
    assertThat(inNewSession(guarded, "modern", "write", ModernServer.STREAMS + title))
        .isEqualTo("accepted");
  }

  /** The client would fail on any line of standard output that is not the protocol. */
  @Test
  void aServerOnStandardStreamsIsGuardedAndSpeaksOnlyTheProtocol() throws IOException {
    Work work = ServerProcess.newWork();
    String lost = title + Work.LOSES;
    try (Caller caller =
        Caller.of(
            ServerProcess.overStdio(
                List.of(AGENT.get(0) + "=debug=true", "-Dotel.traces.exporter=console"), work),
            Duration.ofMinutes(1))) {
      assertThat(caller.call("plain", lost)).contains(LOST);
      assertThat(caller.call("plain", lost)).startsWith(Caller.ERROR_RESULT);
      assertThat(caller.call("write", title)).isEqualTo("accepted");
    }
    assertThat(work.count(lost)).isOne();
  }
}
