package dev.holdfire.it.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.it.harness.NeedsPostgres;
import dev.holdfire.it.harness.Postgres;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** PostgreSQL as it is deployed. No write is refused for any of it. */
@Tag(FleetCase.SLOW)
@NeedsPostgres
class PostgresDeploymentIT extends FleetCase {
  private static final String SETTINGS_SEEN = "SELECT DISTINCT * FROM seen";

  private final Store.Database store = Store.postgres();

  @Test
  void behindPgBouncerTheLedgersSettingsHoldAndStayItsOwn() throws Exception {
    noteTheSettingsOfEachClaim();
    try (PgBouncer pooler = new PgBouncer(store)) {
      Replica replica = start(jvm(), pooler.location());

      assertThat(replica.ask("burst 40 key")).isEqualTo("[]");
      assertThat(replica.ask("request r9")).isEqualTo(replica.ask("request r9")).contains("paid");
      assertThat(replica.ask("order lost")).contains(IN_DOUBT);

      assertThat(effects()).hasSize(44);
      assertThat(store.sql(SETTINGS_SEEN)).isEqualTo("on|read committed|6s");
      assertThat(store.cluster().sql(pooler.port(), store.location(), "SHOW statement_timeout"))
          .isEqualTo("0");
      assertThat(commandLine(jvm(), "list", "--ledger", pooler.location()).succeeded().out())
          .contains(Fixture.LOST);
      assertThat(replica.log()).doesNotContain("unavailable", "upgraded");
    }
  }

  @Test
  void optionsInTheUrlAreAddedToTheLedgersSettings() {
    noteTheSettingsOfEachClaim();
    store.sql("ALTER TABLE seen ADD work_mem TEXT DEFAULT current_setting('work_mem')");
    Replica replica = start(jvm(), store.location() + "&options=-c%20work_mem%3D7MB");

    assertThat(replica.ask("order key")).isEqualTo(orderBy(replica, "key"));

    assertThat(store.sql(SETTINGS_SEEN)).isEqualTo("on|read committed|6s|7MB");
  }

  @Test
  void threeReplicasAndAnOperatorShareARoleWithFourConnections() throws Exception {
    store.sql("CREATE ROLE few LOGIN CONNECTION LIMIT 4; GRANT ALL ON SCHEMA public TO few");
    String location = store.location().replace("user=holdfire", "user=few");
    List<Replica> replicas = Stream.generate(() -> start(jvm(), location)).limit(3).toList();

    replicas.forEach(replica -> replica.tell("burst 40 of" + replica.pid() + "-"));

    replicas.forEach(replica -> assertThat(replica.answer()).isEqualTo("[]"));
    commandLine(jvm(), "list", "--ledger", location).succeeded();
    assertThat(store.sql("SELECT count(*) FROM holdfire_calls WHERE outcome = 'applied'"))
        .isEqualTo("120");
  }

  @Test
  void writesGoToWhicheverHostOfTheUrlIsThePrimary() {
    try (Postgres primary = Postgres.start()) {
      String database = primary.newDatabase();
      try (Postgres standby = primary.startStandby()) {
        Replica replica =
            start(jvm(), database.replace("//", "//127.0.0.1:" + standby.port() + ","));
        assertThat(replica.ask("order before")).isEqualTo(orderBy(replica, "before"));
        String written = primary.sql(database, "SELECT pg_current_wal_lsn()");
        Replica.until(
            () ->
                standby
                    .sql(database, "SELECT pg_last_wal_replay_lsn() >= '" + written + "'")
                    .equals("t"));

        primary.stop();
        standby.promote();

        assertThat(replica.ask("order after")).isEqualTo(orderBy(replica, "after"));
        assertThat(replica.ask("order before")).isEqualTo(orderBy(replica, "before"));
        assertThat(effects()).containsExactly("before", "after");
      }
    }
  }

  @Test
  void aLargeLedgerIsIndexedInTheBackground() {
    store.load(Fixture.formatOne());
    store.sql(
        """
        INSERT INTO holdfire_calls (call_key, id, tool, receipt, attempts, twin_refused, fence,
          outcome, crashed, started_at, host, pid, result)
        SELECT int8send(n), '', 'filler', 0, 1, 0, n, 'applied', 0, n, '', 1, repeat('x', 1000)
        FROM generate_series(1, 20000) n""");
    Replica replica = start(store);

    assertThat(replica.ask("burst 20 key")).isEqualTo("[]");

    String index =
        "SELECT indisvalid FROM pg_index WHERE indexrelid = to_regclass('holdfire_calls_set_aside')";
    Replica.until(() -> store.sql(index).equals("t"));
    assertThat(replica.log()).doesNotContain("upgraded");
  }

  /** In a database whose own defaults would not do. */
  private void noteTheSettingsOfEachClaim() {
    store.load(Fixture.formatOne());
    store.sql(
        """
        CREATE TABLE seen (
          durable TEXT DEFAULT current_setting('synchronous_commit'),
          isolation TEXT DEFAULT current_setting('transaction_isolation'),
          timeout TEXT DEFAULT current_setting('statement_timeout'));
        CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql
          AS $$ BEGIN INSERT INTO seen DEFAULT VALUES; RETURN NULL; END $$;
        CREATE TRIGGER note AFTER INSERT ON holdfire_calls EXECUTE FUNCTION note();
        ALTER DATABASE %1$s SET synchronous_commit = off;
        ALTER DATABASE %1$s SET default_transaction_isolation = serializable"""
            .formatted(store.sql("SELECT current_database()")));
  }
}
