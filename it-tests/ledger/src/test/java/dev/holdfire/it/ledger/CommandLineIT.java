package dev.holdfire.it.ledger;

import static dev.holdfire.it.ledger.Fixture.BATCH;
import static dev.holdfire.it.ledger.Fixture.CRASHED;
import static dev.holdfire.it.ledger.Fixture.DONE;
import static dev.holdfire.it.ledger.Fixture.LOST;
import static dev.holdfire.it.ledger.Fixture.NOTE;
import static dev.holdfire.it.ledger.Fixture.RESOLVED;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.holdfire.it.harness.Collector;
import dev.holdfire.it.harness.Jdk;
import dev.holdfire.it.harness.Jvm;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** {@code java -jar holdfire-agent.jar ledger}, on the records of the {@link Fixture}. */
class CommandLineIT extends FleetCase {
  private static final String AWKWARD = "'; DROP TABLE holdfire_calls; --\n\u001b[2J\"";

  private final Store.Sqlite store = Store.sqlite();

  @BeforeEach
  void loadFixture() {
    store.load(Fixture.formatOne());
  }

  @Test
  void listShowsTheCallsInDoubtOldestFirst() throws Exception {
    List<String> lines = operator(store, "list").succeeded().out().lines().toList();

    assertThat(lines).hasSize(5);
    assertThat(lines.get(0)).matches("ID +TOOL +STATE +AGE +HOST +ERROR +TRACE +ITEMS");
    assertThat(lines.get(1))
        .matches(
            LOST + " +order +unknown +\\d+d +web-1 +java.io.UncheckedIOException +4bf9\\w{28} +-");
    assertThat(lines.get(2)).contains(BATCH, "partial", "2 applied, 1 not-applied");
    assertThat(lines.get(4)).contains(CRASHED, "unknown", "web-2", "(crashed)");
  }

  @Test
  void aRunningProcessObeysAVerdictWhoseTextStaysText() throws Exception {
    Replica replica = start(store);
    assertThat(replica.askWhile("order crashed", RUNNING)).contains(IN_DOUBT);

    operator(store, "resolve", CRASHED, "not-applied", "--by", "on-call", "--reason", AWKWARD)
        .succeeded();

    assertThat(replica.ask("order crashed")).isEqualTo(orderBy(replica, "crashed"));
    assertThat(json("show", CRASHED).at("/resolutions/0/reason").asText()).isEqualTo(AWKWARD);
    assertThat(operator(store, "show", CRASHED).out())
        .contains("by on-call", "DROP TABLE")
        .doesNotContain("\u001b", "--\n");
    assertThat(effects()).containsExactly("crashed");
  }

  @Test
  @Tag(SLOW)
  void listFilters() throws Exception {
    store.sql("UPDATE holdfire_calls SET started_at = unixepoch() * 1000 WHERE tool = 'note'");

    assertThat(ids("--tool", "order")).containsExactly(LOST, CRASHED);
    assertThat(ids("--tool", "' OR '' = '")).isEmpty();
    assertThat(ids("--host", "web-2")).containsExactly(CRASHED);
    assertThat(ids("--state", "partial,not-applied")).containsExactly(BATCH, RESOLVED);
    assertThat(ids("--all", "--tool", "order")).containsExactly(DONE, LOST, RESOLVED, CRASHED);
    assertThat(ids("--older-than", "1d")).containsExactly(LOST, BATCH, CRASHED);
    assertThat(ids("--newer-than", "1d")).containsExactly(NOTE);
    Jvm.Result cut = operator(store, "list", "--limit", "1");
    assertThat(cut.out()).contains(LOST).doesNotContain(BATCH);
    assertThat(cut.err()).contains("Only the oldest 1");
  }

  @Test
  @Tag(SLOW)
  void showNamesTheItemsAndArguments() throws Exception {
    assertThat(operator(store, "show", BATCH).out()).contains("a: applied", "c: not-applied");
    JsonNode batch = json("show", BATCH);
    assertThat(batch.get("items"))
        .hasToString("{\"a\":\"applied\",\"b\":\"applied\",\"c\":\"not_applied\"}");
    assertThat(batch.at("/arguments/0/2").asText()).isEqualTo("c");
  }

  @Test
  @Tag(SLOW)
  void aCallNamesItsTraceAndKeepsItsArgumentsOnlyOnRequest() throws Exception {
    try (Collector collector = new Collector()) {
      Jvm exporting = collector.exporting(Jdk.current()).options("-Djava.io.tmpdir=" + folder);
      Replica traced = start(exporting.env("OTEL_BSP_SCHEDULE_DELAY", "50"), store.location());
      Replica capturing = start(jvm().options("-Dholdfire.capture-content=true"), store.location());
      traced.ask("mail private lose");
      capturing.ask("mail public lose");
      Replica.until(() -> !collector.spans().isEmpty());

      byte[] trace = collector.spans().get(0).span().getTraceId().toByteArray();
      assertThat(json("list", "--tool", "mail").at("/0/traceId").asText())
          .isEqualTo(HexFormat.of().formatHex(trace));
      assertThat(store.sql("SELECT * FROM holdfire_calls"))
          .contains("public")
          .doesNotContain("private", "secret text");
    }
  }

  @Test
  @Tag(SLOW)
  void onlyACallThatHasEndedInDoubtCanBeResolved() throws Exception {
    Replica replica = start(store);
    replica.hold("order running hold-after");
    String running = idIn(replica.ask("order running"));

    assertFails(1, "is running in process " + replica.pid(), "resolve", running, "applied");
    assertFails(1, "is already applied", "resolve", DONE, "not-applied");
    assertFails(1, "has no invocation", "resolve", UUID.randomUUID().toString(), "applied");
    assertThat(json("resolve", LOST, "applied").get("state").asText()).isEqualTo("applied");

    assertThat(replica.ask("order lost")).contains("already applied");
    assertThat(effects()).containsExactly("running");
  }

  @Test
  void badArgumentsAreNamed() throws Exception {
    assertFails(2, "is not an invocation id", "show", "17");
    assertFails(2, "as applied or not-applied", "resolve", LOST, "maybe");
    assertFails(2, "use running, unknown", "list", "--state", "lost");
  }

  @Test
  @Tag(SLOW)
  void soAreBadOptionsAndLedgersAndNothingIsCreated() throws Exception {
    Path missing = folder.resolve("missing.db");
    Path diary = Files.writeString(folder.resolve("diary"), "Dear diary");

    assertFails(2, "--older-than", "list", "--older-than", "soon");
    assertFails(2, "--limit from 1", "list", "--limit", "0");
    assertFails(2, "--by needs a name", "resolve", LOST, "applied", "--by", " ");
    assertFails(2, "Missing required subcommand");
    assertFails(2, "Name a SQL ledger", "list", "--ledger", "memory");
    assertFails(2, "Bad --ledger", "list", "--ledger", "mysql://user:hunter2@127.0.0.1");
    assertFails(1, "no such file", "list", "--ledger", "sqlite:" + missing);
    assertFails(1, "not a database", "list", "--ledger", "sqlite:" + diary);
    store.sql("UPDATE holdfire_calls SET items = '{' WHERE tool = 'import'");
    assertFails(1, BATCH + " is damaged", "show", BATCH);
    store.sql("UPDATE holdfire_schema SET version = 2");
    assertFails(1, "upgrade the agent", "resolve", LOST, "applied");

    assertThat(missing).doesNotExist();
    assertThat(diary).hasContent("Dear diary");
    assertThat(store.sql("SELECT outcome FROM holdfire_calls WHERE id = '" + LOST + "'"))
        .isEqualTo("unknown");
  }

  @Test
  @Tag(SLOW)
  void manyCallsAreCountedFirstAndChangedOnlyWithYes() throws Exception {
    String stranger = UUID.randomUUID().toString();
    String before = store.sql("SELECT * FROM holdfire_calls");

    assertFails(2, "2 calls would be resolved as applied", "resolve", "applied", "--tool", "order");
    assertFails(2, "2 calls would be held for 1h more", "extend", LOST, BATCH, "1h");
    assertFails(1, "no invocation " + stranger, "resolve", LOST, stranger, "applied", "--yes");
    assertFails(1, "No call in doubt matches", "resolve", "applied", "--tool", "nosuch", "--yes");
    assertFails(2, "A filter is empty", "resolve", "applied", "--tool", "", "--yes");
    assertFails(2, "either by their ids or by a filter", "resolve", "applied", "--yes");
    assertFails(2, "the time to add", "extend", LOST);
    assertThat(store.sql("SELECT * FROM holdfire_calls")).isEqualTo(before);

    assertThat(json("resolve", "not-applied", "--tool", "order", "--yes").findValuesAsText("id"))
        .containsExactly(LOST, CRASHED);
    assertThat(ids()).containsExactly(BATCH, NOTE);
  }

  @Test
  @Tag(SLOW)
  void aLedgerThatNoAgentHasUpgradedTakesEveryKindOfVerdictAndGainsNothing() throws Exception {
    store.sql("UPDATE holdfire_calls SET expires_at = 1 WHERE tool = 'import'");
    Path config =
        Files.writeString(folder.resolve("a,b.properties"), "holdfire.ledger=" + store.location());
    String parts = store.sql("SELECT sql FROM sqlite_master");

    Jvm.Result listed = commandLine(jvm(), "list", "--config", config.toString()).succeeded();
    assertThat(listed.out()).contains(LOST).doesNotContain(BATCH);
    assertThat(listed.err()).contains("no verdict: 1. See --state expired");
    operator(store, "resolve", BATCH, LOST, "applied", "--yes").succeeded();
    operator(store, "resolve", LOST, "not-applied", "--amend").succeeded();

    assertThat(json("show", BATCH).findValuesAsText("outcome")).containsExactly("applied");
    assertThat(json("show", LOST).findValuesAsText("outcome"))
        .containsExactly("applied", "not_applied");
    assertThat(store.sql("SELECT sql FROM sqlite_master")).isEqualTo(parts);
  }

  @Test
  @Tag(SLOW)
  void aMillionRecordsAreListedInASmallHeap() throws Exception {
    store.sql(
        """
        WITH RECURSIVE numbers (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < 1000000)
        INSERT INTO holdfire_calls (call_key, id, tool, receipt, attempts, twin_refused, fence,
          outcome, crashed, started_at, host, pid)
        SELECT n, n, 'filler', 0, 1, 0, n, 'applied', 0, n, 'h', 1 FROM numbers""");
    Jvm small = jvm().options("-Xmx24m").env("HOLDFIRE_LEDGER", store.location());

    Jvm.Result all = commandLine(small, "list", "--all", "--tool", "filler", "--limit", "2000000");

    assertThat(all.succeeded().out().lines().count()).isEqualTo(1_000_001);
  }

  private void assertFails(int exitCode, String cause, String... arguments) throws Exception {
    Jvm.Result result = operator(store, arguments);
    assertThat(result.err()).contains(cause).doesNotContain("\tat ", "hunter2");
    assertThat(result.out()).isEmpty();
    assertThat(result.exitCode()).isEqualTo(exitCode);
  }

  private List<String> ids(String... filters) throws Exception {
    return json("list", filters).findValuesAsText("id");
  }

  private JsonNode json(String command, String... arguments) throws Exception {
    String[] line =
        Stream.concat(Stream.of(command, "--json"), Stream.of(arguments)).toArray(String[]::new);
    return new ObjectMapper().readTree(operator(store, line).succeeded().out());
  }
}
