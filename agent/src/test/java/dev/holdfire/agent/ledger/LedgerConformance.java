package dev.holdfire.agent.ledger;

import static dev.holdfire.Outcome.APPLIED;
import static dev.holdfire.Outcome.NOT_APPLIED;
import static dev.holdfire.Outcome.UNKNOWN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.holdfire.Outcome;
import dev.holdfire.agent.engine.journal.Verdicts;
import dev.holdfire.agent.heap.Held;
import dev.holdfire.agent.identity.Digest;
import dev.holdfire.agent.ledger.Origin.Slot;
import dev.holdfire.agent.ledger.Origin.Windows;
import dev.holdfire.agent.ledger.Records.Field;
import dev.holdfire.agent.ledger.Records.State;
import dev.holdfire.agent.operator.LedgerOperator;
import dev.holdfire.agent.operator.Operator.Change;
import dev.holdfire.agent.operator.Operator.Order;
import dev.holdfire.agent.operator.Operator.Ruling;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What every ledger must keep of a call's user, and show to an operator. */
public abstract class LedgerConformance {
  protected static final long HOUR = Duration.ofHours(1).toNanos();
  protected static final long ALICE = -7;
  protected static final long BOB = Long.MAX_VALUE;

  protected static final Particulars WHOSE =
      new Particulars(
          "acme",
          "alice",
          "chat-7",
          "4bf9".repeat(8),
          "a caller's id",
          Map.of("order.id", "17"),
          List.of(),
          0);
  private static final String REQUEST = "POST pay.example/charges";

  protected final TestClock clock = new TestClock();
  protected final Digest shared = Digest.of(UUID.randomUUID());
  protected final Digest own = Digest.of(shared, "own");

  protected abstract Ledger ledger();

  @Test
  void anEntryAndItsReceiptKeepTheirUser() {
    Slot slot = new Slot(Digest.of(shared, "receipt"), 1, HOUR);
    Entry running = claim(own, origin(HOUR, List.of(slot)).madeBy(BOB, shared));
    assertThat(ledger().get(own).origin()).isEqualTo(running.origin());

    end(own, APPLIED);

    assertThat(ledger().get(own).origin().user()).isEqualTo(BOB);
    assertThat(ledger().get(slot.key()).origin().user()).isEqualTo(BOB);
  }

  @Test
  void aDoubtKeepsItsReason() {
    lost(own, 0);

    assertThat(ledger().get(own).ending().reason()).isEqualTo(Reason.LOST_ANSWER);
  }

  @Test
  void theNextInvocationOfACallDoesNotInheritItsUser() {
    claim(own, origin(0, List.of()).madeBy(BOB, shared));
    end(own, NOT_APPLIED);

    claim(own, origin(0, List.of()));

    assertThat(ledger().get(own).origin().user()).isEqualTo(Origin.NO_USER);
    assertThat(ledger().findSetAside(shared)).isNull();
  }

  @Test
  void anEntryThatWasSetAsideIsFoundOnlyWhileItHoldsRepeats() {
    claim(shared, origin(0, List.of()).madeBy(ALICE, null));
    assertThat(ledger().findSetAside(shared)).isNull();

    claim(own, origin(0, List.of()).madeBy(BOB, shared));
    assertThat(ledger().findSetAside(shared)).isEqualTo(own);
    assertThat(ledger().findSetAside(own)).isNull();

    end(own, UNKNOWN);
    assertThat(ledger().findSetAside(shared)).isEqualTo(own);

    end(own, APPLIED);
    assertThat(ledger().findSetAside(shared)).isNull();
  }

  @Test
  void aSuccessThatRefusedATwinIsFound() {
    Entry running = claim(own, origin(0, List.of()).madeBy(BOB, shared));
    assertThat(ledger().replace(own, running, running.withOneMoreAttempt(true))).isTrue();

    end(own, APPLIED);

    assertThat(ledger().findSetAside(shared)).isEqualTo(own);
  }

  @Test
  void aDoubtIsFoundBeforeASuccessThatIsReplayed() {
    claim(own, origin(HOUR, List.of()).madeBy(BOB, shared));
    end(own, APPLIED);
    Digest lost = Digest.of(shared, "lost");
    claim(lost, origin(HOUR, List.of()).madeBy(ALICE, shared));
    end(lost, UNKNOWN);
    assertThat(ledger().findSetAside(shared)).isEqualTo(lost);

    end(lost, NOT_APPLIED);

    assertThat(ledger().findSetAside(shared)).isEqualTo(own);
  }

  @Test
  void anOperatorSeesTheCallsThatAreRunningOrInDoubt() {
    UUID running = claim(shared, origin(0, List.of())).id();
    UUID lost = claim(own, origin(0, List.of())).id();
    end(own, UNKNOWN);

    assertThat(listed(State.IN_DOUBT, "pay", 9)).containsExactlyInAnyOrder(running, lost);
    assertThat(listed(Set.of(State.RUNNING), Map.of(), 9)).containsExactly(running);
    assertThat(listed(State.IN_DOUBT, Map.of(), 1)).hasSize(1);
    assertThat(listed(State.IN_DOUBT, "refund", 9)).isEmpty();
    Records.Call call = ledger().records().find(lost);
    assertThat(call.state()).isEqualTo(State.UNKNOWN);
    assertThat(Duration.between(call.endedAt(), call.expiresAt()))
        .isCloseTo(Duration.ofHours(1), Duration.ofMillis(2));
    assertThat(ledger().records().find(UUID.randomUUID())).isNull();
  }

  @Test
  void aVerdictTakesACallOffTheListAndStaysOnRecord() {
    UUID lost = claim(own, origin(0, List.of())).id();
    end(own, UNKNOWN);

    Ending found = Ending.of(APPLIED, clock.now(), Held.NOTHING);
    ledger().end(own, ledger().get(own), found, new Verdict("on-call", "it is there"));

    assertThat(listed(State.IN_DOUBT, Map.of(), 9)).isEmpty();
    assertThat(ledger().records().resolutions(lost))
        .extracting("tool", "outcome", "by", "reason")
        .containsExactly(tuple("pay", APPLIED, "on-call", "it is there"));
  }

  @Test
  @Timeout(60)
  void doubtsAreCountedByToolWithTheAgeOfTheOldest() throws InterruptedException {
    Entry old = claim(own, origin(0, List.of()));
    ledger().end(own, old, Ending.of(UNKNOWN, clock.now() - HOUR / 2, Held.NOTHING), null);
    claim(Digest.of("running"), origin(0, List.of()));
    claim(shared, origin(0, List.of()));
    end(shared, UNKNOWN);

    while (ledger().doubtsByTool().values().stream().mapToLong(Doubts::count).sum() < 2) {
      Thread.sleep(20);
    }

    assertThat(ledger().doubtsByTool()).containsOnlyKeys("pay");
    assertThat(ledger().doubtsByTool().get("pay").count()).isEqualTo(2);
    assertThat(ledger().doubtsByTool().get("pay").oldest().toMinutes()).isBetween(30L, 31L);
    assertThat(ledger().isAvailable()).isTrue();
  }

  @Test
  void aDoubtSaysWhoseItIsWhileItRunsAndAfterItsVerdict() {
    UUID id = claim(own, origin(0, List.of()).describedBy(WHOSE)).id();
    assertThat(record(id).particulars()).isEqualTo(WHOSE);

    lose(own, 0);
    change(verdict(APPLIED), id);

    assertThat(record(id))
        .extracting("state", "particulars", "reason", "lostRequest", "traceId")
        .containsExactly(State.APPLIED, WHOSE, Reason.LOST_ANSWER, REQUEST, WHOSE.traceId());
  }

  @Test
  void callsAreFoundByScopeUserAndTrace() {
    UUID id = claim(own, origin(0, List.of()).describedBy(WHOSE)).id();
    claim(shared, origin(0, List.of()));

    assertThat(listed(State.IN_DOUBT, Map.of(Field.SCOPE, "acme", Field.USER, "alice"), 9))
        .containsExactly(id);
    assertThat(listed(State.IN_DOUBT, Map.of(Field.TRACE, WHOSE.traceId()), 9)).containsExactly(id);
    assertThat(listed(State.IN_DOUBT, Map.of(Field.USER, "' OR '' = '"), 9)).isEmpty();
  }

  @Test
  void anExpiredDoubtBlocksNothingAndIsNotOverwritten() {
    UUID id = claim(own, origin(0, List.of()).describedBy(WHOSE)).id();
    lose(own, 2 * HOUR);
    assertThat(record(id).state()).isEqualTo(State.EXPIRED);

    assertThat(ledger().get(own)).isNull();
    UUID later = claim(own, origin(0, List.of())).id();
    lose(own, 0);

    assertThat(listed(Set.of(State.EXPIRED), "pay", 9)).containsExactly(id);
    assertThat(listed(State.IN_DOUBT, "pay", 9)).containsExactly(later);
    assertThat(ledger().records().countExpired()).isOne();
    assertThat(record(id))
        .extracting("state", "particulars", "lostRequest")
        .containsExactly(State.EXPIRED, WHOSE, REQUEST);
  }

  @Test
  void anExpiredDoubtTakesAVerdictThatLeavesALaterCallAlone() {
    UUID id = lost(own, 2 * HOUR);
    assertThat(change(extension(HOUR), id)).contains("has expired");
    assertThat(change(verdict(APPLIED), id)).isNull();
    assertThat(ledger().get(own)).isNull();
    UUID later = lost(own, 0);

    assertThat(change(amendment(NOT_APPLIED), id)).isNull();

    assertThat(record(id).state()).isEqualTo(State.NOT_APPLIED);
    assertThat(outcomesOnRecord(id)).containsExactly(APPLIED, NOT_APPLIED);
    assertThat(ledger().records().countExpired()).isZero();
    assertThat(listed(State.IN_DOUBT, "pay", 9)).containsExactly(later);
  }

  @Test
  void aDoubtWhosePlaceAnotherInvocationTakesStaysOnRecord() {
    UUID id = lost(own, 0);

    claim(own, origin(0, List.of()));

    assertThat(listed(Set.of(State.EXPIRED), "pay", 9)).containsExactly(id);
  }

  @Test
  void anOperatorsAppliedHoldsForWhatWasLeftOfTheHold() {
    UUID id = lost(own, HOUR / 4);

    change(verdict(APPLIED), id);

    Entry settled = ledger().get(own);
    assertThat(settled.holdsRepeats(clock.now() + HOUR * 7 / 10)).isTrue();
    assertThat(settled.holdsRepeats(clock.now() + HOUR * 8 / 10)).isFalse();
    assertThat(listed(EnumSet.allOf(State.class), "pay", 9)).containsExactly(id);
  }

  @Test
  void anAmendedVerdictTakesItsHoldAndItsReceiptWithIt() {
    Slot slot = new Slot(Digest.of(shared, "receipt"), 1, HOUR);
    UUID id = claim(own, origin(0, List.of(slot))).id();
    lose(own, 0);
    assertThat(change(amendment(APPLIED), id)).contains("has no verdict to amend");
    change(verdict(APPLIED), id);
    assertThat(change(verdict(NOT_APPLIED), id)).contains("already applied", "on-call", "--amend");
    assertThat(change(amendment(APPLIED), id)).contains("already applied");

    assertThat(change(amendment(NOT_APPLIED), id)).isNull();
    assertThat(ledger().get(own).holdsRepeats(clock.now())).isFalse();
    assertThat(ledger().get(slot.key())).isNull();

    assertThat(change(amendment(APPLIED), id)).isNull();
    assertThat(ledger().get(own).holdsRepeats(clock.now())).isTrue();
    assertThat(ledger().get(slot.key()).id()).isEqualTo(id);
    assertThat(outcomesOnRecord(id)).containsExactly(APPLIED, NOT_APPLIED, APPLIED);
  }

  @ParameterizedTest
  @EnumSource(names = {"APPLIED", "NOT_APPLIED", "UNKNOWN"})
  void aVerdictStandsOnceALaterAttemptHasRun(Outcome later) {
    UUID id = lost(own, 0);
    change(verdict(NOT_APPLIED), id);
    Entry released = ledger().get(own);
    ledger().replace(own, released, new Entry(released.origin(), 2, true, false, null));
    end(own, later);

    assertThat(change(amendment(APPLIED), id)).contains("a later attempt has run");
    assertThat(outcomesOnRecord(id)).containsExactly(NOT_APPLIED);
    assertThat(record(id).state()).isEqualTo(State.of(later));
  }

  @Test
  void aHoldIsExtendedOnceThoughItsCallIsNamedAndNested() {
    UUID inner = lost(shared, 0);
    UUID outer = claim(own, origin(0, List.of())).id();
    lose(own, 0, inner);

    change(extension(2 * HOUR), inner, outer);

    for (Digest call : List.of(own, shared)) {
      assertThat(Duration.ofNanos(ledger().get(call).expiresAt() - clock.now()))
          .isCloseTo(Duration.ofHours(3), Duration.ofMinutes(5));
    }
    change(extension(Clock.NEVER), outer);
    assertThat(change(extension(HOUR), outer)).isNull();
    assertThat(record(inner).expiresAt()).isNull();
  }

  @Test
  void aVerdictAndItsAmendmentReachANestedWriteThatHasExpired() {
    UUID inner = lost(shared, 2 * HOUR);
    UUID outer = claim(own, origin(0, List.of())).id();
    lose(own, 0, inner);

    change(verdict(APPLIED), outer);
    change(amendment(NOT_APPLIED), outer);

    assertThat(outcomesOnRecord(inner)).containsExactly(APPLIED, NOT_APPLIED);
  }

  /** Gives the first obstacle, or null. */
  protected final String change(Change change, UUID... ids) {
    List<String> obstacles = new ArrayList<>();
    new LedgerOperator(ledger(), new Verdicts(ledger(), clock))
        .change(new Order(change, List.of(ids), false), result -> obstacles.add(result.obstacle()));
    return obstacles.stream().filter(Objects::nonNull).findFirst().orElse(null);
  }

  protected static Change verdict(Outcome outcome) {
    return Change.by(new Ruling(outcome, Verdict.ofOperator("on-call", null), false));
  }

  private static Change amendment(Outcome outcome) {
    return Change.by(new Ruling(outcome, Verdict.ofOperator("on-call", "a mistake"), true));
  }

  private static Change extension(long nanos) {
    return new Change(null, Duration.ofNanos(nanos));
  }

  protected final Records.Call record(UUID id) {
    return ledger().records().find(id);
  }

  private List<Outcome> outcomesOnRecord(UUID id) {
    return ledger().records().resolutions(id).stream().map(Records.Resolution::outcome).toList();
  }

  protected final UUID lost(Digest call, long ago) {
    UUID id = claim(call, origin(0, List.of())).id();
    lose(call, ago);
    return id;
  }

  protected final void lose(Digest call, long ago, UUID... nested) {
    Held none = Held.NOTHING;
    Ending lost =
        new Ending(
            UNKNOWN,
            Reason.LOST_ANSWER,
            clock.now() - ago,
            null,
            REQUEST,
            Map.of(),
            List.of(nested),
            none,
            none,
            none);
    assertThat(ledger().end(call, ledger().get(call), lost, null)).isTrue();
  }

  private List<UUID> listed(Set<State> states, String tool, int limit) {
    return listed(states, Map.of(Field.TOOL, tool), limit);
  }

  private List<UUID> listed(Set<State> states, Map<Field, String> fields, int limit) {
    List<UUID> ids = new ArrayList<>();
    ledger()
        .records()
        .list(
            new Records.Filter(states, fields, null, null, limit),
            call -> ids.add(UUID.fromString(call.id())));
    return ids;
  }

  protected final Entry claim(Digest call, Origin origin) {
    Entry running = new Entry(origin, 1, true, false, null);
    assertThat(ledger().replace(call, ledger().get(call), running)).isTrue();
    return running;
  }

  protected static Origin origin(long replay, List<Slot> slots) {
    return new Origin(UUID.randomUUID(), "pay", null, null, new Windows(HOUR, HOUR, replay), slots);
  }

  private void end(Digest call, Outcome outcome) {
    Ending ending = Ending.of(outcome, clock.now(), Held.NOTHING);
    assertThat(ledger().end(call, ledger().get(call), ending, null)).isTrue();
  }
}
