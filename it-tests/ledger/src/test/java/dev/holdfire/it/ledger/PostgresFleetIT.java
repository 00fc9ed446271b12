package dev.holdfire.it.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.it.harness.NeedsPostgres;
import dev.holdfire.it.harness.Postgres;
import dev.holdfire.it.ledger.Relay.State;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag(FleetCase.SLOW)
@NeedsPostgres
class PostgresFleetIT extends SharedLedgerCases<Store.Database> {
  private static final int KEYS = 300;

  PostgresFleetIT() {
    super(Store.postgres());
  }

  @Override
  void pause(Replica replica) {
    replica.signal("STOP");
  }

  @Test
  void theDatabaseIsStoppedAndRestartedMidRun() {
    try (Postgres cluster = Postgres.start()) {
      Store own = new Store.Database(cluster, cluster.newDatabase());
      Replica replica = start(own);
      replica.hold("order during hold-after");
      replica.tell("race " + KEYS + " key");
      Replica.until(() -> effects().size() > 10);

      cluster.stop();

      replica.answer();
      assertThat(replica.ask("go")).isEqualTo(orderBy(replica, "during"));
      assertThat(replica.ask("order refused")).contains(UNAVAILABLE, "refused");
      assertThat(replica.ask("read")).startsWith("[during, key");

      cluster.resume();

      assertThat(replica.askWhile("order during", UNAVAILABLE))
          .isEqualTo(orderBy(replica, "during"));
      assertThat(replica.ask("race " + KEYS + " key")).isEqualTo("[]");
      assertThat(effects())
          .hasSize(KEYS + 1)
          .containsAll(IntStream.range(0, KEYS).mapToObj(i -> "key" + i).toList());
      assertThat(own.sql("SELECT DISTINCT outcome FROM holdfire_calls")).isEqualTo("applied");
    }
  }

  @Test
  void aCommitWhoseAnswerIsLostNeitherRepeatsNorBlocksTheCall() throws Exception {
    try (Relay relay = new Relay(store)) {
      Replica replica = start(jvm(), relay.location());
      replica.ask("mail first");

      relay.loseAnswerTo("order", State.UP);
      assertThat(replica.ask("order claim")).isEqualTo(orderBy(replica, "claim"));

      relay.loseAnswerTo("applied", State.UP);
      assertThat(replica.ask("order outcome")).isEqualTo(orderBy(replica, "outcome"));
      assertThat(replica.ask("order outcome")).isEqualTo(orderBy(replica, "outcome"));

      relay.loseAnswerTo("order", State.DOWN);
      assertThat(replica.ask("order orphan")).contains(UNAVAILABLE);
      String running = "SELECT count(*) FROM holdfire_calls WHERE owner IS NOT NULL";
      assertThat(store.sql(running)).isEqualTo("1");
      relay.set(State.UP);
      Replica.until(() -> store.sql(running).equals("0"));

      assertThat(replica.ask("order orphan")).isEqualTo(orderBy(replica, "orphan"));
      assertThat(effects()).containsExactly("first", "claim", "outcome", "orphan");
      assertThat(replica.log()).doesNotContain("taken for crashed");
    }
  }

  @Test
  void aSilentNetworkEndsInAnErrorAndNoLeaseLapsesForIt() throws Exception {
    try (Relay ownersNetwork = new Relay(store);
        Relay othersNetwork = new Relay(store)) {
      Replica owner = start(jvm(), ownersNetwork.location());
      Replica other = start(jvm(), othersNetwork.location());
      owner.hold("pay slow hold-before");
      other.ask("order first");

      ownersNetwork.set(State.DOWN);
      othersNetwork.set(State.SILENT);
      assertThat(other.ask("order refused")).contains(UNAVAILABLE);
      assertThat(other.ask("burst 30 untried")).contains(UNAVAILABLE).doesNotContain("are waiting");
      assertThat(other.ask("read")).isEqualTo("[first]");
      othersNetwork.set(State.DOWN);
      othersNetwork.set(State.UP);

      assertThat(other.askWhile("pay slow", UNAVAILABLE)).contains(RUNNING);
      ownersNetwork.set(State.UP);
      assertThat(owner.ask("go")).isEqualTo("paid");
      assertThat(other.askWhile("order refused", UNAVAILABLE)).isEqualTo(orderBy(other, "refused"));
      assertThat(effects()).containsExactly("first", "slow", "refused");
    }
  }

  @Test
  void onlyAFewWritesWaitForATableThatStaysLocked() {
    Replica replica = start(store);
    assertThat(replica.ask("burst 100 free")).isEqualTo("[]");
    CompletableFuture<String> lock =
        CompletableFuture.supplyAsync(
            () -> store.sql("BEGIN; LOCK holdfire_calls IN SHARE MODE; SELECT pg_sleep(600)"));
    String sleeper =
        " FROM pg_stat_activity WHERE wait_event = 'PgSleep' AND datname = current_database()";
    Replica.until(() -> !store.sql("SELECT pid" + sleeper).isEmpty());

    assertThat(replica.ask("burst 40 locked")).contains("8 writes are waiting for it already");

    store.sql("SELECT pg_terminate_backend(pid)" + sleeper);
    lock.exceptionally(Throwable::toString).join();
    assertThat(replica.askWhile("order after", UNAVAILABLE)).isEqualTo(orderBy(replica, "after"));
    assertThat(effects()).hasSize(101);
  }

  @Test
  void foreignTablesAFullDiskAndAReadOnlyServerRefuseWritesUntilPutRight() {
    store.sql("CREATE TABLE customers (name TEXT); CREATE TABLE holdfire_calls (mine TEXT)");
    Replica replica = start(jvm(), store.location() + "&password=hunter2");
    assertThat(replica.ask("order key"))
        .contains(UNAVAILABLE, "not a Holdfire ledger's")
        .doesNotContain("hunter2");
    store.sql("DROP TABLE holdfire_calls");
    assertThat(replica.ask("order first")).isEqualTo(orderBy(replica, "first"));

    store.sql(
        """
        CREATE FUNCTION no_room() RETURNS trigger LANGUAGE plpgsql
          AS $$ BEGIN RAISE disk_full USING MESSAGE = 'No space left on device'; END $$;
        CREATE TRIGGER no_room BEFORE INSERT ON holdfire_calls EXECUTE FUNCTION no_room()""");
    assertThat(replica.ask("order key")).contains(UNAVAILABLE, "No space left on device");
    store.sql("DROP TRIGGER no_room ON holdfire_calls");

    reconnectWith("on");
    assertThat(replica.ask("order key")).contains(UNAVAILABLE, "read-only");
    assertThat(replica.ask("read")).isEqualTo("[first]");
    // As after a failover: the pool's connections are alive, and lead to the wrong server.
    setReadOnly("off");

    assertThat(replica.askWhile("order key", UNAVAILABLE)).isEqualTo(orderBy(replica, "key"));
    assertThat(effects()).containsExactly("first", "key");
    assertThat(replica.ask("drivers")).isEqualTo("[org.sqlite.JDBC of app]");
    assertThat(replica.log()).doesNotContain("hunter2", "SLF4J", "Hikari");
  }

  @Test
  void aRoleThatMayNotAlterTheLedgerIsServedUntilItsOwnerUpgradesIt() {
    store.load(Fixture.formatOne());
    store.sql("CREATE ROLE clerk LOGIN; GRANT ALL ON ALL TABLES IN SCHEMA public TO clerk");
    Replica replica = start(jvm(), store.location().replace("user=holdfire", "user=clerk"));

    assertThat(replica.ask("order lost")).contains(IN_DOUBT);
    assertThat(replica.ask("request r9")).isEqualTo(replica.ask("request r9")).contains("paid");
    replica.awaitLog("must be owner");
    replica.awaitLog("Its owner can run");

    store.sql(replica.log().replaceFirst("(?s).*Its owner can run: ([^\n]*).*", "$1"));

    Replica.until(
        () -> {
          replica.ask("mail again");
          return !store.sql("SELECT count(added_for) FROM holdfire_calls").equals("0");
        });
  }

  @Test
  void aMalformedUrlIsReportedWithoutItsPassword() {
    Replica replica = start(jvm(), "jdbc:postgresql://127.0.0.1:port/db?password=hunter2");

    String refusal = replica.ask("order key");
    replica.awaitLog("the URL is malformed");

    assertThat(List.of(refusal, replica.log()))
        .noneMatch(text -> text.contains("hunter2"))
        .anyMatch(text -> text.contains("the URL is malformed"));
  }

  private void reconnectWith(String readOnly) {
    setReadOnly(readOnly);
    store.sql(
        "SELECT pg_terminate_backend(pid, 10000) FROM pg_stat_activity"
            + " WHERE datname = current_database() AND application_name = 'holdfire'");
  }

  private void setReadOnly(String value) {
    String name = store.sql("SELECT current_database()");
    store.sql(
        "BEGIN READ WRITE; ALTER DATABASE %s SET default_transaction_read_only = %s; COMMIT"
            .formatted(name, value));
  }
}
