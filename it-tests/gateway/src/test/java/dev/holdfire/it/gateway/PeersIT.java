package dev.holdfire.it.gateway;

import static dev.holdfire.it.gateway.Peers.joined;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Real hosts and servers, each without the gateway and through it. Servers count the effects. */
@Tag("slow")
class PeersIT {
  @TempDir private Path folder;
  private Peers peers;

  @BeforeEach
  void findPeers() throws IOException {
    peers = new Peers(folder);
  }

  @AfterEach
  void endPeers() throws IOException {
    peers.close();
  }

  @ParameterizedTest
  @CsvSource({"langchain,langchain,langgraph", "llamaindex,agent,workflow"})
  void aPythonFrameworkRepeatsAFailedWriteOnlyWithoutTheGateway(
      String environment, String first, String second) throws Exception {
    List<String> servers = List.of(json(desk("direct")), json(peers.guarded(desk("guarded"))));

    List<JsonNode> told =
        peers.run(joined(peers.python(environment, environment + "_host.py"), servers));

    for (String framework : List.of(first, second)) {
      assertThat(effects("direct", "create_ticket " + framework)).isEqualTo(3);
      assertOneWriteAndARecoveredRead("guarded", framework, told.get(1));
    }
  }

  @Test
  void langChainJsMakesOneWriteInEitherEraOnEveryTransport() throws Exception {
    Map<String, Map<String, Object>> ways = new LinkedHashMap<>();
    ways.put("direct", command(desk("direct"), "auto"));
    for (String era : List.of("legacy", "modern")) {
      ways.put(era + "-streams", command(peers.guarded(desk(era + "-streams")), era));
      ways.put(
          era + "-to-http",
          command(peers.gateway(List.of("--url", deskAtUrl(era + "-to-http"))), era));
      ways.put(era + "-from-http", listening(joined(List.of("--"), desk(era + "-from-http")), era));
      ways.put(era + "-http", listening(List.of("--url", deskAtUrl(era + "-http")), era));
    }

    Iterator<JsonNode> told =
        peers
            .run(
                joined(
                    peers.node("langchain_host.mjs"),
                    ways.values().stream().map(PeersIT::json).toList()))
            .iterator();

    assertThat(effects("direct", "create_ticket js")).isEqualTo(3);
    told.next();
    for (String way : ways.keySet().stream().skip(1).toList()) {
      assertOneWriteAndARecoveredRead(way, "js", told.next());
      assertThat(effects(way, "comment js")).as(way).isEqualTo(2);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"legacy", "modern"})
  void theSdksClientAsksItsPerson(String era) throws Exception {
    List<JsonNode> told =
        peers.run(joined(peers.node("asked_host.mjs", era), peers.guarded(desk(era))));

    assertThat(effects(era, "create_ticket " + era)).isEqualTo(2);
    assertThat(told.get(2).asText()).contains("already applied");
  }

  @Test
  void serverEverythingAnswersTheSameThroughTheGateway() throws Exception {
    List<String> host = peers.node("reference_host.mjs", "everything");
    List<String> server = peers.reference("server-everything", "stdio");

    JsonNode direct = peers.run(joined(host, server)).get(0);

    assertThat(direct.toString())
        .contains("Sampled", "Elicited", "\"progress\":1", "Research Report", "-32601");
    assertThat(peers.run(joined(host, peers.guarded(server)))).containsExactly(direct);
  }

  @Test
  void serverFilesystemEditsOnceForACallAndItsRetry() throws Exception {
    List<String> host = peers.node("reference_host.mjs", "filesystem");
    List<String> server =
        peers.reference(
            "server-filesystem",
            Files.createDirectory(folder.resolve("files")).toRealPath().toString());

    JsonNode direct = peers.run(joined(host, server)).get(0);
    JsonNode guarded = peers.run(joined(host, peers.guarded(server))).get(0);

    assertThat(direct.get("afterRetry").asText()).isEqualTo("line, line, end");
    assertThat(guarded.get("afterRetry").asText()).isEqualTo("line, end");
    assertThat(guarded.get("afterAnotherEdit").asText()).isEqualTo("line, line, end");
  }

  @Test
  void theConformanceSuiteGivesTheSameResultsThroughTheGateway() throws Exception {
    String server = peers.serve(peers.node("conformance_server.mjs"));
    List<String> direct = conformance(server);

    assertThat(direct)
        .filteredOn(check -> check.endsWith("SUCCESS"))
        .hasSizeGreaterThanOrEqualTo(30);
    assertThat(conformance(peers.serve(peers.gateway(List.of("--listen", "0", "--url", server)))))
        .isEqualTo(direct);
  }

  private void assertOneWriteAndARecoveredRead(String way, String framework, JsonNode told)
      throws IOException {
    assertThat(effects(way, "create_ticket " + framework)).as(way).isEqualTo(1);
    assertThat(effects(way, "ticket_status " + framework)).as(way).isEqualTo(3);
    assertThat(told.get(framework).get(0).asText()).as(way).contains("may have happened");
    assertThat(told.get(framework).get(1).asText()).as(way).isEqualTo("open");
  }

  /** Each check with its status. Those that only log the traffic depend on timing. */
  private List<String> conformance(String url) throws IOException, InterruptedException {
    Path results = Files.createTempDirectory(folder, "conformance");
    peers.exitCodeOf(
        peers.reference(
            "conformance", "server", "--url", url, "--suite", "all", "-o", results.toString()),
        results.resolve("out"));
    List<String> checks = new ArrayList<>();
    try (Stream<Path> files = Files.walk(results)) {
      for (Path file : files.filter(path -> path.endsWith("checks.json")).toList()) {
        Pipe.JSON
            .readTree(file.toFile())
            .forEach(
                check -> checks.add(check.get("id").asText() + " " + check.get("status").asText()));
      }
    }
    return checks.stream().filter(check -> !check.endsWith("INFO")).sorted().toList();
  }

  private List<String> desk(String effects) {
    return peers.node("desk_server.mjs", effects);
  }

  private String deskAtUrl(String effects) throws IOException, InterruptedException {
    return peers.serve(joined(desk(effects), List.of("http")));
  }

  private static Map<String, Object> command(List<String> words, String era) {
    return Map.of("command", words.get(0), "args", words.subList(1, words.size()), "mode", era);
  }

  private Map<String, Object> listening(List<String> server, String era)
      throws IOException, InterruptedException {
    return Map.of(
        "url", peers.serve(peers.gateway(joined(List.of("--listen", "0"), server))), "mode", era);
  }

  private int effects(String file, String line) throws IOException {
    return Collections.frequency(Files.readAllLines(folder.resolve(file)), line);
  }

  private static String json(Object value) {
    return Pipe.JSON.valueToTree(value).toString();
  }
}
