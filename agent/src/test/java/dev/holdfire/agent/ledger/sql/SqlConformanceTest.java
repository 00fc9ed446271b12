package dev.holdfire.agent.ledger.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.agent.config.LedgerLocation;
import dev.holdfire.agent.ledger.Entry;
import dev.holdfire.agent.ledger.Ledger;
import dev.holdfire.agent.ledger.LedgerConformance;
import dev.holdfire.agent.ledger.Origin;
import dev.holdfire.agent.ledger.Particulars;
import dev.holdfire.agent.ledger.Records.State;
import dev.holdfire.agent.ledger.ToolIdentity;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SqlConformanceTest extends LedgerConformance {
  /** How release 0.1.0 stores the next invocation of a call. */
  private static final String RELEASES_UPDATE =
      """
      UPDATE holdfire_calls SET (id, tool, receipt, attempts, twin_refused, started_at,
        doubt_window, settled_window, replay_window, host, pid, trace_id, span_id, bound_arguments,
        slots, arguments, fence, owner, outcome, crashed, ended_at, expires_at, error_class, items,
        nested, result, result_digest)
      = (?, ?, ?, ?, ?, {now}, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, 0, {now} - ?, {now} + ?,
        ?, ?, ?, ?, ?) WHERE call_key = ?""";

  private Database database;
  private Ledger ledger;

  @BeforeEach
  void create(@TempDir Path folder) {
    LedgerLocation location = LedgerLocation.parse("sqlite:" + folder.resolve("ledger.db"));
    database = Database.at(location, true);
    ledger =
        SqlLedger.forAgent(location, Duration.ofSeconds(6), Duration.ofDays(30), 1_000_000, clock);
  }

  @AfterEach
  void close() {
    ledger.close();
    database.close();
  }

  @Override
  protected Ledger ledger() {
    return ledger;
  }

  @Test
  void whatTheFirstReleaseLeavesInTheAddedColumnsDoesNotCount() {
    claim(own, origin(0, List.of()).madeBy(BOB, shared).describedBy(WHOSE));
    Entry next = new Entry(origin(0, List.of()), 1, true, false, null);
    Values values = new Rows(clock, 1).all(own, EncodedEntry.of(next), Layout.FIRST).digest(own);

    database.write(session -> session.update(RELEASES_UPDATE, values));

    assertThat(ledger.get(own).id()).isEqualTo(next.id());
    assertThat(ledger.get(own).origin().user()).isEqualTo(Origin.NO_USER);
    assertThat(ledger.get(own).origin().sharedCall()).isNull();
    assertThat(ledger.findSetAside(shared)).isNull();
    assertThat(record(next.id()).particulars()).isEqualTo(Particulars.NONE);
  }

  @Test
  void entriesThatWereSetAsideAreFoundByTheirIndex() {
    String explain = "EXPLAIN QUERY PLAN " + SqlLedger.SET_ASIDE;

    List<String> plan =
        database.read(
            session ->
                session.query(explain, new Values().digest(shared), row -> row.getString(4)));

    assertThat(plan.get(0)).startsWith("SEARCH").contains("holdfire_calls_set_aside");
  }

  @Test
  void theHistoryIsPrunedByItsAge() {
    UUID old = lost(own, 31 * 24 * HOUR);
    UUID recent = lost(shared, 29 * 24 * HOUR);
    Lease lease = new Lease(database, clock, Duration.ofSeconds(30));

    new Sweeper(database, lease, "FALSE", Duration.ofDays(30))
        .dropExpired(Duration.ofMinutes(1), false);

    assertThat(record(old)).isNull();
    assertThat(record(recent).state()).isEqualTo(State.EXPIRED);
  }

  @Test
  void onlyTheNewestDeployOfAToolSaysWhetherItsDoubtsMatch() {
    ToolIdentity first = new ToolIdentity("pay", "name pay", "Shop#pay(A,B)", "", "", "");
    ToolIdentity keyed = new ToolIdentity("pay", "name pay", "Shop#pay(A,B)", "0", "1", "");
    ToolIdentity renamed = new ToolIdentity("buy", "name buy", "Shop#pay(A,B)", "", "", "MDC:t");
    ToolIdentity moved = new ToolIdentity("pay", "name pay", "Till#pay(A,B)", "", "", "");

    assertThat(changesAfterDeploy(1, first, false, first, keyed)).isEmpty();
    assertThat(changesAfterDeploy(2, first, false, keyed)).containsExactly("key", "incidental");
    assertThat(changesAfterDeploy(3, keyed, true, first)).containsExactly("key");
    assertThat(changesAfterDeploy(4, first, false, renamed)).containsExactly("name", "scope-from");
    assertThat(changesAfterDeploy(5, first, false, moved)).isEmpty();
  }

  private List<String> changesAfterDeploy(
      long at, ToolIdentity ofDoubt, boolean hasKey, ToolIdentity... deployed) {
    return database.transact(
        session -> {
          for (ToolIdentity tool : deployed) {
            DeclaredTools.store(session, tool, at);
          }
          return DeclaredTools.read(session).changesSince(ofDoubt.fingerprint(), hasKey);
        });
  }
}
