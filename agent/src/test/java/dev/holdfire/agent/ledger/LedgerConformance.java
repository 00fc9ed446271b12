package dev.holdfire.agent.ledger;

import static dev.holdfire.Outcome.APPLIED;
import static dev.holdfire.Outcome.NOT_APPLIED;
import static dev.holdfire.Outcome.UNKNOWN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.holdfire.Outcome;
import dev.holdfire.agent.heap.Held;
import dev.holdfire.agent.identity.Digest;
import dev.holdfire.agent.ledger.Origin.Slot;
import dev.holdfire.agent.ledger.Origin.Windows;
import dev.holdfire.agent.ledger.Records.State;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** What every ledger must keep of a call's user, and show to an operator. */
public abstract class LedgerConformance {
  protected static final long HOUR = Duration.ofHours(1).toNanos();
  protected static final long ALICE = -7;
  protected static final long BOB = Long.MAX_VALUE;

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
    Entry running = claim(own, origin(0, List.of()));
    Ending lost =
        new Ending(
            Outcome.UNKNOWN,
            Reason.LOST_ANSWER,
            clock.now(),
            null,
            Map.of(),
            List.of(),
            Held.NOTHING,
            Held.NOTHING,
            Held.NOTHING);

    ledger().end(own, running, lost, null);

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
    assertThat(listed(Set.of(State.RUNNING), null, 9)).containsExactly(running);
    assertThat(listed(State.IN_DOUBT, null, 1)).hasSize(1);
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

    assertThat(listed(State.IN_DOUBT, null, 9)).isEmpty();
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

  private List<UUID> listed(Set<State> states, String tool, int limit) {
    return ledger()
        .records()
        .list(new Records.Filter(states, tool, null, null, null, limit))
        .stream()
        .map(call -> UUID.fromString(call.id()))
        .toList();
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
