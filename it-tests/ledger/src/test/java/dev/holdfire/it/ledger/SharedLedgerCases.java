package dev.holdfire.it.ledger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.InstanceOfAssertFactories.STRING;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.holdfire.it.harness.Jdk;
import dev.holdfire.it.harness.Jvm;
import dev.holdfire.it.harness.OnEachJdk;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What holds between processes, on each store that they can share. */
abstract class SharedLedgerCases<S extends Store> extends FleetCase {
  private static final int KEYS = 60;

  final S store;

  SharedLedgerCases(S store) {
    this.store = store;
  }

  /** At a moment when it holds no lock in the store. */
  abstract void pause(Replica replica) throws Exception;

  @Test
  void aKillBeforeDuringAndAfterTheBodyRepeatsNothing() {
    Replica dead = start(store);
    Replica next = start(store);
    dead.hold("order before hold-before");
    dead.hold("order during hold-after");
    dead.hold("pay unsent hold-before");
    dead.hold("pay sent hold-after");
    dead.hold("import a,b,c hold-before");
    assertThat(dead.ask("order after")).isEqualTo(orderBy(dead, "after"));
    assertThat(next.ask("pay unsent")).contains(RUNNING);

    dead.kill();
    store.endLeaseOf(dead);

    assertThat(next.ask("order after")).isEqualTo(orderBy(dead, "after"));
    assertThat(next.askWhile("order before", RUNNING)).contains(IN_DOUBT);
    assertThat(next.askWhile("order during", RUNNING)).contains(IN_DOUBT);
    assertThat(next.askWhile("import a,b,c", RUNNING))
        .contains(IN_DOUBT, "Items applied (2): a, b.");
    assertThat(next.askWhile("pay sent", RUNNING)).isEqualTo("found");
    assertThat(next.askWhile("pay unsent", RUNNING)).isEqualTo("paid");
    assertThat(effects()).containsExactly("during", "sent", "a", "b", "after", "unsent");
    next.awaitLog("has lost its lease");
  }

  @Test
  void aRequestThatDiedHalfwayIsRunAgainAndEachWriteHappensOnce() {
    Replica dead = start(store);
    Replica next = start(store);
    dead.hold("request r1 hold-after");
    dead.kill();
    store.endLeaseOf(dead);

    assertThat(next.askWhile("request r1", RUNNING)).isEqualTo("[mail 1, mail 2, found, mail 4]");
    assertThat(next.ask("request r1")).isEqualTo("[mail 1, mail 2, found, mail 4]");
    assertThat(effects()).containsExactly("hello", "hello", "invoice", "goodbye");

    assertThat(next.ask("request r2")).isEqualTo("[mail 5, mail 6, paid, mail 8]");
  }

  @Test
  void threeProcessesCreateTheLedgerAndRaceForTheSameKeys() {
    List<Replica> racers = Stream.generate(() -> start(store)).limit(3).toList();
    racers.forEach(racer -> racer.ask("read"));

    racers.forEach(racer -> racer.tell("race " + KEYS + " key"));

    racers.forEach(racer -> assertThat(racer.answer()).isEqualTo("[]"));
    assertThat(effects())
        .containsExactlyInAnyOrderElementsOf(
            IntStream.range(0, KEYS).mapToObj(i -> "key" + i).toList());
    assertThat(
            store.sql(
                "SELECT count(*), sum(attempts) FROM holdfire_calls WHERE outcome = 'applied'"))
        .as("every attempt of 3 processes with 4 threads is counted")
        .isEqualTo(KEYS + "|" + KEYS * 12);
  }

  @Test
  @Tag(SLOW)
  void anOwnerPausedPastItsLeaseCannotOverwriteWhatWasDecidedSince() throws Exception {
    Replica paused = start(store);
    Replica other = start(store);
    paused.hold("order decided hold-after");
    paused.hold("order undecided hold-after");
    pause(paused);

    String id = idIn(other.askWhile("order decided", RUNNING));
    assertThat(other.askWhile("order undecided", RUNNING)).contains(IN_DOUBT);
    assertThat(other.ask("resolve " + id + " NOT_APPLIED")).isEqualTo("true");
    other.hold("order decided hold-before");
    paused.signal("CONT");

    assertThat(List.of(paused.ask("go"), paused.ask("go")))
        .containsExactlyInAnyOrder(orderBy(paused, "decided"), orderBy(paused, "undecided"));
    paused.awaitLog("What was decided since stands");
    assertThat(paused.ask("order decided")).contains(RUNNING);
    assertThat(other.ask("go")).isEqualTo(orderBy(other, "decided"));
    assertThat(paused.ask("order decided")).isEqualTo(orderBy(other, "decided"));
    assertThat(other.ask("order undecided")).isEqualTo(orderBy(paused, "undecided"));
    assertThat(effects())
        .as("the verdict was wrong")
        .containsExactly("decided", "undecided", "decided");
  }

  @Test
  @Tag(SLOW)
  void anOwnerThatWakesAndWritesAfterAProbesRerunWarnsOfTheDuplicate() throws Exception {
    Replica paused = start(store);
    Replica other = start(store);
    paused.hold("pay twice hold-before");
    pause(paused);
    assertThat(other.askWhile("pay twice", RUNNING)).isEqualTo("paid");
    paused.signal("CONT");

    assertThat(paused.ask("go")).isEqualTo("paid");

    paused.awaitLog("check for a duplicate");
    assertThat(effects()).containsExactly("twice", "twice");
  }

  @Test
  @Tag(SLOW)
  void theWindowOfACrashedCallStartsWhenItsLeaseLapses() throws Exception {
    Replica dead = start(store);
    dead.hold("mail ten-minutes hold-after");
    dead.hold("order one-day hold-after");
    dead.kill();
    store.sql("UPDATE holdfire_owners SET lease_until = lease_until - 3600000");
    store.sql("UPDATE holdfire_calls SET started_at = started_at - 3600000");

    String listed = "running";
    // No lease lapses on a server that has only just started.
    for (int looks = 0; looks < 60 && listed.contains("running"); looks++) {
      listed = operator(store, "list").succeeded().out();
    }
    Replica next = start(store);

    assertThat(listed).contains(" order ", "(crashed)").doesNotContain(" mail ");
    assertThat(next.askWhile("mail ten-minutes", RUNNING)).isEqualTo("mail 3");
    assertThat(next.ask("order one-day")).contains(IN_DOUBT);
    next.awaitLog("expired while it was still in doubt");
  }

  @Test
  void anOrderlyExitLeavesWhatRunsInDoubtAtOnceAndPrunes() {
    store.load(Fixture.formatOne());
    Replica leaving = launch(jvm().withAgent("lease=1h,ledger=" + store.location()));
    leaving.hold("order running hold-after");
    store.sql("UPDATE holdfire_calls SET expires_at = 1 WHERE tool = 'mail'");

    leaving.stop();

    assertThat(
            store.sql(
                "SELECT outcome, crashed, expires_at - ended_at FROM holdfire_calls WHERE owner IS NULL AND pid = "
                    + leaving.pid()))
        .isEqualTo("unknown|1|86400000");
    assertThat(store.sql("SELECT id FROM holdfire_calls WHERE tool = 'mail'")).isEmpty();
    leaving.awaitLog("This process exits while order");
  }

  @Test
  @Tag(SLOW)
  void aSlowCallStaysRunningWhileADeadOneIsFoundUnasked() {
    Replica slow = start(store);
    Replica dead = start(store);
    Replica other = start(store);
    slow.hold("pay slow hold-before");
    dead.hold("order dead hold-before");
    dead.kill();

    Replica.until(() -> !store.sql("SELECT id FROM holdfire_calls WHERE crashed = 1").isEmpty());

    assertThat(other.ask("order dead")).contains(IN_DOUBT);
    assertThat(other.ask("pay slow")).contains(RUNNING);
    assertThat(slow.ask("go")).isEqualTo("paid");
    assertThat(effects()).containsExactly("slow");
  }

  @Test
  @Tag("slow")
  void expiredRecordsArePrunedInTheBackgroundAndDoubtsAreLogged() {
    Replica replica = start(store);
    assertThat(replica.ask("race 450 key")).isEqualTo("[]");
    replica.ask("mail lost lose");
    replica.ask("pay kept lose");

    store.sql("UPDATE holdfire_calls SET expires_at = 1 WHERE tool <> 'pay'");

    Replica.until(() -> store.sql("SELECT tool FROM holdfire_calls").equals("pay"));
    replica.awaitLog("expired while it was still in doubt");
    assertThat(replica.ask("mail lost")).startsWith("mail");
  }

  @Test
  void aNewerSchemaIsRefusedUntouchedAlsoByAProcessThatHadItOpen() {
    Replica replica = start(store);
    replica.ask("order first");
    store.sql("UPDATE holdfire_schema SET version = 2");
    replica.awaitLog("Writes are refused");
    String everything = "SELECT * FROM holdfire_calls, holdfire_owners";
    String before = store.sql(everything);

    assertThat(replica.ask("order second")).contains(UNAVAILABLE, "version 2", "upgrade the agent");
    assertThat(replica.ask("read")).isEqualTo("[first]");
    assertThat(store.sql(everything)).isEqualTo(before);

    store.sql("UPDATE holdfire_schema SET version = 1");
    assertThat(replica.ask("order second")).isEqualTo(orderBy(replica, "second"));
  }

  /** The rows were written by the first release, and every later one has to understand them. */
  @OnEachJdk
  void aLedgerOfFormatOneIsReadWhole(Jdk jdk) {
    store.load(Fixture.formatOne());
    Replica replica = start(jvm(jdk), store.location());

    assertThat(replica.ask("order done")).isEqualTo("Order[key=done, pid=3536]");
    assertThat(replica.ask("order lost")).contains(Fixture.LOST, "UncheckedIOException", IN_DOUBT);
    assertThat(replica.ask("import a,b,c")).contains("applied (2): a, b.", "not applied (1): c.");
    assertThat(replica.ask("note acme")).contains(IN_DOUBT);
    assertThat(replica.askWhile("order crashed", RUNNING)).contains(IN_DOUBT);
    assertThat(replica.ask("request r1")).isEqualTo("[mail 6, mail 7, paid, mail 9]");
    assertThat(effects()).isEmpty();

    assertThat(replica.ask("order resolved")).isEqualTo(orderBy(replica, "resolved"));
    assertThat(replica.ask("note globex")).isEqualTo("done");
    assertThat(effects()).containsExactly("resolved", "note");
  }

  @Test
  void replicasThatStartAtOnceUpgradeALedgerOnWhichTheFirstReleaseGoesOn() {
    store.load(Fixture.formatOne());
    List<Replica> racers = Stream.generate(() -> start(store)).limit(2).toList();

    racers.forEach(racer -> racer.tell("race 3 key"));

    racers.forEach(racer -> assertThat(racer.answer()).isEqualTo("[]"));
    store.sql("DELETE FROM holdfire_calls WHERE added_for IS NULL");
    store.load(Fixture.callsOfFormatOne());
    assertThat(
            store.sql("SELECT count(added_for), max(version) FROM holdfire_calls, holdfire_schema"))
        .isEqualTo("3|1");
    assertThat(racers.get(0).ask("order done")).isEqualTo("Order[key=done, pid=3536]");
  }

  @Test
  void aCallWithNoUserMeetsAUsersDoubtThatWasSetAsideUnlessTheRowWasReused() {
    Replica replica = start(store);
    replica.ask("mail hello lose");
    store.load(
        "UPDATE holdfire_calls SET user_fingerprint = 7, shared_call = call_key, call_key = X'%s'"
            .formatted("ab".repeat(32)));

    assertThat(replica.ask("mail hello")).contains(IN_DOUBT);

    store.sql("UPDATE holdfire_calls SET id = '" + Fixture.LOST + "'");
    assertThat(replica.ask("mail hello")).isEqualTo("mail 2");
  }

  @Test
  @Tag(SLOW)
  void anOperatorFindsAndSettlesCallsAndARunningProcessObeys() throws Exception {
    Replica replica = start(store);
    replica.ask("order lost lose");
    replica.ask("import a,b,c,d,e");
    replica.ask("order fine");
    String lost = idIn(replica.ask("order lost"));
    String batch = idIn(replica.ask("import a,b,c,d,e"));

    List<String> listed = operator(store, "list").succeeded().out().lines().toList();
    assertThat(listed).hasSize(3);
    assertThat(listed.get(1))
        .matches(lost + " +order +unknown +\\d+s +\\S+ +java.io.UncheckedIOException .*");
    assertThat(listed.get(2)).contains(batch, "partial", "4 applied, 1 not-applied");

    operator(store, "resolve", lost, "not-applied", "--by", "on-call", "--reason", "it's not there")
        .succeeded();
    Jvm.Result second = operator(store, "resolve", lost, "applied");
    assertThat(second.exitCode()).isEqualTo(1);
    assertThat(second.err()).contains("is already not-applied", "on-call");
    assertThat(replica.ask("order lost")).isEqualTo(orderBy(replica, "lost"));

    JsonNode shown = new ObjectMapper().readTree(operator(store, "show", lost, "--json").out());
    assertThat(shown.get("state").asText()).isEqualTo("applied");
    assertThat(shown.at("/resolutions/0/by").asText()).isEqualTo("on-call");
    assertThat(shown.at("/resolutions/0/reason").asText()).isEqualTo("it's not there");
    assertThat(shown.has("arguments")).isFalse();
  }

  @Test
  @Tag(SLOW)
  void aCrashedCallSaysWhoseItWasAndSettlesTheWritesInsideIt() throws Exception {
    Replica dead = start(jvm().options("-Dholdfire.tool.note.show=0"), store.location());
    Replica next = start(store);
    dead.hold("note acme hold-after");
    dead.hold("checkout cart hold-after");
    dead.kill();
    store.endLeaseOf(dead);
    String note = idIn(next.askWhile("note acme", RUNNING));
    String checkout = idIn(next.askWhile("checkout cart", RUNNING));

    assertThat(operator(next, "show", note).succeeded().out())
        .containsPattern("Scope +acme")
        .containsPattern("Argument +0=note")
        .containsPattern("Reason +crashed");
    assertThat(operator(store, "resolve", checkout, "not-applied").succeeded().out().lines())
        .hasSize(3)
        .filteredOn(line -> line.startsWith("Nested invocation"))
        .hasSize(2);

    assertThat(next.ask("order cart")).isEqualTo(orderBy(next, "cart"));
    assertThat(next.ask("mail cart")).startsWith("mail");
    assertThat(next.ask("note acme")).contains(IN_DOUBT);
  }

  @Test
  @Tag(SLOW)
  void anExpiredDoubtOfAnUpgradedLedgerStaysOnRecordAndVerdictsCanBeCorrected() throws Exception {
    store.load(Fixture.formatOne());
    store.sql("UPDATE holdfire_calls SET expires_at = started_at + 1 WHERE tool = 'import'");
    Replica replica = start(jvm().options("-Dholdfire.keep-expired=forever"), store.location());
    replica.ask("import a,b,c");
    replica.ask("mail hello lose");
    String mail = idIn(replica.ask("mail hello"));

    assertThat(operator(store, "list", "--state", "expired").succeeded().out().lines().skip(1))
        .singleElement(STRING)
        .contains(Fixture.BATCH, "2 applied, 1 not-applied");
    operator(store, "extend", mail, "2h").succeeded();
    operator(store, "resolve", Fixture.BATCH, mail, "applied", "--yes").succeeded();
    assertThat(replica.ask("mail hello")).contains("already applied");
    assertThat(replica.ask("import a,b,c")).contains(IN_DOUBT).doesNotContain(Fixture.BATCH);
    assertThat(
            store.sql(
                "SELECT replay_window / 600000 FROM holdfire_calls WHERE id = '" + mail + "'"))
        .isEqualTo("12");

    operator(store, "resolve", mail, "not-applied", "--amend").succeeded();
    assertThat(replica.ask("mail hello")).startsWith("mail");
    assertThat(operator(store, "resolve", mail, "applied", "--amend").err())
        .contains("a later attempt has run");
    assertThat(operator(store, "show", mail).out())
        .containsPattern("Resolved +applied at .*\\RResolved +not-applied at");
    assertThat(operator(store, "list", "--all").succeeded().out())
        .containsOnlyOnce(mail)
        .containsOnlyOnce(Fixture.BATCH);
  }

  @Test
  @Tag(SLOW)
  void aDeployThatChangesAToolsIdentityNamesItsDoubtsBeforeAnyCall() throws Exception {
    Replica before = start(store);
    before.ask("mail hello lose");
    before.ask("order kept lose");
    String mail = idIn(before.ask("mail hello"));
    String order = idIn(before.ask("order kept"));
    before.stop();

    Replica after = start(jvm().options("-Dholdfire.tool.mail.key=0"), store.location());
    after.awaitLog(mail);

    assertThat(after.log()).contains("changed the key of mail").doesNotContain(order);
    assertThat(operator(store, "list").succeeded().out())
        .containsPattern(mail + ".*unmatched: key changed")
        .containsOnlyOnce("unmatched");
    after.stop();
    Replica rolledBack = start(store);
    assertThat(rolledBack.ask("mail hello")).contains(IN_DOUBT);
    rolledBack.stop();
    assertThat(operator(store, "list").succeeded().out())
        .contains(mail)
        .doesNotContain("unmatched");
  }
}
