package dev.holdfire.it.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.it.harness.Jvm;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class SqliteFleetIT extends SharedLedgerCases<Store.Sqlite> {
  private static final int PAGE = 4_096;

  SqliteFleetIT() {
    super(Store.sqlite());
  }

  @Override
  void pause(Replica replica) throws SQLException {
    try (Connection unused = lock()) {
      replica.signal("STOP");
    }
  }

  @Test
  void withoutASharedLedgerTheNextProcessRepeatsTheWrite() {
    Replica first = start(jvm(), "memory");
    Replica next = start(jvm(), "memory");

    first.ask("order key lose");
    next.ask("order key");

    assertThat(effects()).containsExactly("key", "key");
  }

  @Test
  void aNewLedgerHasTheTablesOfAnUpgradedOne() {
    Store fixture = Store.sqlite();
    fixture.load(Fixture.formatOne());
    start(fixture).ask("order first");
    start(store).ask("order first");

    String tables = "SELECT sql, version FROM sqlite_master, holdfire_schema ORDER BY name";
    assertThat(store.sql(tables)).isEqualTo(fixture.sql(tables));
  }

  @Test
  void aFullDiskRefusesWritesAndTheOutcomeIsRecordedOnceThereIsRoom() {
    Replica replica = start(store);
    replica.ask("order before");
    replica.hold("order during hold-after");

    replica.limitFileSize(Integer.toString(PAGE));

    assertThat(replica.ask("go")).isEqualTo(orderBy(replica, "during"));
    assertThat(replica.ask("order refused")).contains(UNAVAILABLE, "disk is full");
    assertThat(replica.ask("order during")).contains(UNAVAILABLE);
    assertThat(replica.ask("read")).isEqualTo("[before, during]");

    replica.limitFileSize("unlimited");

    for (String key : List.of("during", "before", "refused")) {
      assertThat(replica.ask("order " + key)).isEqualTo(orderBy(replica, key));
    }
    assertThat(effects()).containsExactly("before", "during", "refused");
  }

  @Test
  @Tag("slow")
  void aFileThatIsNotAUsableLedgerIsLeftUntouchedUntilItIsPutRight() throws Exception {
    Store.Sqlite good = Store.sqlite();
    Replica first = start(good);
    first.ask("order first");
    first.kill();
    good.sql("PRAGMA wal_checkpoint(TRUNCATE)");
    byte[] ledger = Files.readAllBytes(good.file());
    byte[] corrupt = ledger.clone();
    Arrays.fill(corrupt, PAGE, corrupt.length, (byte) 0x55);
    good.sql("UPDATE holdfire_schema SET version = 7");
    Store.Sqlite foreign = Store.sqlite();
    foreign.sql("CREATE TABLE customers (name TEXT)");

    Files.writeString(store.file(), "x");
    Replica replica = start(withoutRootsPrivileges(), store.location());
    assertRefused(replica, "x".getBytes(UTF_8), "rw-------", "not a database file");
    assertRefused(replica, "Dear diary".getBytes(UTF_8), "rw-------", "not a database");
    assertRefused(
        replica, Files.readAllBytes(foreign.file()), "rw-------", "not a Holdfire ledger's");
    assertRefused(replica, Files.readAllBytes(good.file()), "rw-------", "version 7");
    assertRefused(replica, corrupt, "rw-------", "corrupt");
    assertRefused(replica, ledger, "r--------", "read-only");

    Files.setPosixFilePermissions(store.file(), PosixFilePermissions.fromString("rw-------"));
    assertThat(replica.ask("order first")).isEqualTo(orderBy(first, "first"));
    assertThat(replica.ask("order second")).isEqualTo(orderBy(replica, "second"));
    assertThat(effects()).containsExactly("first", "second");
  }

  @Test
  @Tag(SLOW)
  void anyPathServesAndADeletedFileIsMadeAnew() throws Exception {
    Path file = folder.resolve("new folder/it's #1?mode=memory&x=%20.db");
    Replica replica = start(jvm(), "sqlite:" + file);
    replica.ask("order first");

    for (String suffix : List.of("-shm", "-wal", "")) {
      Files.delete(Path.of(file + suffix));
    }
    replica.ask("order second");

    replica.awaitLog("The holds in it are lost");
    assertThat(start(jvm(), "sqlite:" + file).ask("order second"))
        .isEqualTo(orderBy(replica, "second"));
  }

  @Test
  void aFileThatIsReplacedIsReportedAndNothingMoreIsWrittenToTheOldOne() throws Exception {
    Store.Sqlite backup = Store.sqlite();
    backup.load(Fixture.formatOne());
    Replica replica = launch(jvm().withAgent("lease=1h,ledger=" + store.location()));
    replica.ask("order first");
    Path old = Files.createLink(store.file().resolveSibling("old.db"), store.file());

    Files.move(backup.file(), store.file(), StandardCopyOption.ATOMIC_MOVE);
    replica.hold("order second hold-after");
    byte[] left = Files.readAllBytes(old);

    replica.awaitLog("The holds in it are lost");
    assertThat(
            store.sql(
                "SELECT count(*) FROM holdfire_calls c JOIN holdfire_owners o ON o.id = owner AND o.pid = "
                    + replica.pid()))
        .as("the call has a lease in the new file")
        .isEqualTo("1");
    assertThat(replica.ask("order lost")).contains(IN_DOUBT);
    replica.stop();
    assertThat(store.sql("PRAGMA integrity_check")).isEqualTo("ok");
    assertThat(old).hasBinaryContent(left);
  }

  @Test
  void theFileIsItsOwnersAloneAndAKilledProcessLeavesNothingElse() throws Exception {
    Path home = Store.Scratch.newFolder();
    Replica replica = start(jvm().options("-Duser.home=" + home), "sqlite:~/ledger.db");
    replica.ask("order first");
    replica.awaitLog("ledger=sqlite:" + home.resolve("ledger.db"));

    replica.kill();

    for (String suffix : List.of("", "-wal", "-shm")) {
      assertThat(Files.getPosixFilePermissions(home.resolve("ledger.db" + suffix)))
          .isEqualTo(PosixFilePermissions.fromString("rw-------"));
    }
    assertThat(folder.toFile().list()).as("the temporary folder").containsExactly("effects");
  }

  @Test
  @Tag(SLOW)
  void anOrderlyExitRecordsAnOutcomeThatTheStoreCouldNotTake() {
    Replica replica = start(store);
    replica.hold("order known hold-after");
    replica.limitFileSize(Integer.toString(PAGE));
    replica.ask("go");
    replica.signal("STOP");
    replica.limitFileSize("unlimited");

    replica.signal("TERM");
    replica.signal("CONT");
    replica.awaitExit();

    assertThat(store.sql("SELECT outcome FROM holdfire_calls")).isEqualTo("applied");
  }

  @Test
  @Tag(SLOW)
  void onlyAFewWritesWaitForALockThatStays() throws Exception {
    Replica replica = start(store);
    assertThat(replica.ask("burst 100 free")).isEqualTo("[]");

    try (Connection unused = lock()) {
      assertThat(replica.ask("burst 30 locked")).contains("8 writes are waiting for it already");
    }

    assertThat(replica.askWhile("order after", UNAVAILABLE)).isEqualTo(orderBy(replica, "after"));
    assertThat(effects()).hasSize(101);
  }

  @Test
  @Tag(SLOW)
  void aLockIsWaitedOutThenGivenUpAndNoLeaseLapsesForIt() throws Exception {
    Replica owner = start(store);
    Replica other = start(store);
    owner.hold("pay slow hold-before");
    try (Connection unused = lock()) {
      other.tell("order first");
      assertThat(other.ask("read")).isEqualTo("[]");
    }
    assertThat(other.answer()).isEqualTo(orderBy(other, "first"));

    try (Connection unused = lock()) {
      owner.signal("STOP");
      assertThat(other.ask("order refused")).contains(UNAVAILABLE, "stayed locked for 6 seconds");
      assertThat(other.ask("order refused")).contains(UNAVAILABLE);
      assertThat(other.ask("read")).isEqualTo("[first]");
    }

    assertThat(other.askWhile("order patient", UNAVAILABLE)).isEqualTo(orderBy(other, "patient"));
    assertThat(other.ask("pay slow")).contains(RUNNING);
    owner.signal("CONT");
    assertThat(owner.ask("go")).isEqualTo("paid");
    assertThat(effects()).containsExactly("first", "patient", "slow");
  }

  @Test
  void theApplicationSeesNoDriverAndNoLoggingOfOurs() {
    Replica replica = start(store);
    replica.ask("order first");

    assertThat(replica.ask("drivers")).isEqualTo("[org.sqlite.JDBC of app]");
    assertThat(replica.log().lines()).noneMatch(line -> line.contains("SLF4J"));
  }

  @Test
  void aMemoryLedgerLoadsNoneOfIt() throws Exception {
    Path loaded = folder.resolve("classes");
    Replica replica = start(jvm().options("-Xlog:class+load:file=" + loaded), "memory");
    replica.ask("order first");
    replica.ask("order first");
    replica.ask("request r1");

    assertThat(Files.readString(loaded))
        .contains("MemoryLedger")
        .doesNotContain(
            "ledger.sql", "org.sqlite", "org.postgresql", "hikari", "slf4j", "fasterxml");
  }

  @Test
  void whatCountsByIdentityNeverMatchesInAnotherProcess() {
    Replica first = start(store);
    Replica next = start(store);

    first.ask("upload it lose");

    assertThat(next.ask("upload it")).isEqualTo("done");
    assertThat(effects()).hasSize(2);
  }

  private void assertRefused(Replica replica, byte[] content, String permissions, String reason)
      throws Exception {
    Path next = Files.write(store.file().resolveSibling("next"), content);
    Files.setPosixFilePermissions(next, PosixFilePermissions.fromString(permissions));
    Files.move(next, store.file(), StandardCopyOption.ATOMIC_MOVE);

    assertThat(replica.ask("order second")).contains(UNAVAILABLE, store.location(), reason);
    assertThat(replica.ask("read")).isEqualTo("[first]");
    assertThat(store.file()).hasBinaryContent(content);
  }

  /** Root writes to a read-only file unless it gives that right up. */
  private Jvm withoutRootsPrivileges() {
    return System.getProperty("user.name").equals("root")
        ? jvm().through("setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override")
        : jvm();
  }

  private Connection lock() throws SQLException {
    Connection connection = store.connect();
    try (Statement statement = connection.createStatement()) {
      statement.execute("BEGIN IMMEDIATE");
    }
    return connection;
  }
}
