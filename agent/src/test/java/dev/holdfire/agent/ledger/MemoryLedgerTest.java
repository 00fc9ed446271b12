package dev.holdfire.agent.ledger;

import static dev.holdfire.Outcome.APPLIED;
import static dev.holdfire.Outcome.UNKNOWN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.holdfire.Outcome;
import dev.holdfire.agent.CapturedLog;
import dev.holdfire.agent.heap.Held;
import dev.holdfire.agent.identity.Digest;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class MemoryLedgerTest {
  private static final int CAPACITY = 100_000;
  private static final int MORE_THAN_FIT = 1_000;
  private static final Duration WINDOW = Duration.ofMinutes(10);

  @RegisterExtension final CapturedLog log = new CapturedLog();
  private final TestClock clock = new TestClock();
  private final MemoryLedger ledger = new MemoryLedger(CAPACITY, clock);

  @Test
  void aChangeNeedsTheEntryThatIsThere() {
    Digest call = Digest.of("call");
    Entry first = running("tool", false);

    assertThat(ledger.replace(call, null, first)).isTrue();
    assertThat(ledger.replace(call, null, running("tool", false))).isFalse();
    assertThat(ledger.replace(call, first, first.withOneMoreAttempt(true))).isTrue();
    assertThat(ledger.replace(call, first, null)).isFalse();
    assertThat(ledger.findUnsettled(first.id())).isEqualTo(call);
  }

  @Test
  void callsThatShareAStripeStayOutOfTheTableAndEndApart() {
    Entry first = running("tool", false);
    Entry second = running("tool", false);
    assertThat(ledger.replace(Digest.of(1), null, first)).isTrue();
    assertThat(ledger.replace(Digest.of(2), null, second)).isTrue();
    assertThat(ledger.bytes()).isZero();

    assertThat(ledger.end(Digest.of(1), first, Ending.of(UNKNOWN, clock.now(), Held.NOTHING), null))
        .isTrue();

    assertThat(ledger.get(Digest.of(1)).running()).isFalse();
    assertThat(ledger.get(Digest.of(2))).isSameAs(second);
    assertThat(ledger.findUnsettled(second.id())).isEqualTo(Digest.of(2));
  }

  @Test
  void plainSuccessesAreShedBeforeHeldResults() {
    Digest keyed = add("tool", APPLIED, true, "result");

    repeat(() -> add("tool", APPLIED, false, null));

    assertThat(ledger.get(keyed).ending().result().as(String.class)).isEqualTo("result");
  }

  @Test
  void aPlainSuccessIsKnownForItsWindowUntilNewerOnesPushItOut() {
    Entry first = running("tool", false);
    Digest call = succeed(first);
    Digest expiring = succeed(running("tool", false));

    assertThat(ledger.replace(call, null, running("tool", false))).isFalse();
    assertThat(ledger.get(call).id()).isEqualTo(first.id());
    assertThat(ledger.get(call).outcome()).isEqualTo(APPLIED);
    assertThat(ledger.replace(call, ledger.get(call), null)).isTrue();
    assertThat(ledger.get(call)).isNull();

    clock.advance(WINDOW);
    assertThat(ledger.get(expiring)).isNull();

    Digest old = succeed(running("tool", false));
    repeat(() -> succeed(running("tool", false)));
    Digest recent = succeed(running("tool", false));
    assertThat(ledger.get(old)).isNull();
    assertThat(ledger.get(recent)).isNotNull();
  }

  private Digest succeed(Entry entry) {
    Digest call = Digest.of(entry.id());
    assertThat(ledger.replace(call, null, entry)).isTrue();
    assertThat(ledger.end(call, entry, Ending.of(APPLIED, clock.now(), Held.NOTHING), null))
        .isTrue();
    return call;
  }

  @Test
  void heldResultsAreShedBeforeTheirSuccesses() {
    Digest oldest = add("tool", APPLIED, true, "result");

    for (int i = 0; i < 20; i++) {
      add("tool", APPLIED, true, new byte[CAPACITY / 10]);
    }

    assertThat(ledger.get(oldest).ending().result().open()).isNull();
  }

  @Test
  void otherSuccessesGoLastAndWithAWarning() {
    Digest inDoubt = add("tool", UNKNOWN, false, null);
    Digest oldest = add("oldest", APPLIED, true, "result");

    repeat(() -> add("tool", APPLIED, true, "result"));

    assertThat(ledger.get(oldest)).isNull();
    assertThat(ledger.get(inDoubt).outcome()).isEqualTo(UNKNOWN);
    assertThat(log.text()).contains("forgot the success of oldest");
  }

  @Test
  void fullOfDoubtItRefusesTheToolThatHoldsMostUntilTheWindowPasses() {
    Digest first = add("failing", UNKNOWN, false, null);

    assertThatThrownBy(() -> repeat(() -> add("failing", UNKNOWN, false, null)))
        .isInstanceOf(LedgerException.class);
    repeat(() -> add("healthy", APPLIED, true, "result"));
    assertThat(ledger.get(add("healthy", UNKNOWN, false, null))).isNotNull();
    assertThat(ledger.get(first)).isNotNull();

    clock.advance(WINDOW);
    assertThat(ledger.get(add("failing", UNKNOWN, false, null))).isNotNull();
    assertThat(log.text()).contains("expired while it was still in doubt");
  }

  @Test
  void pruningLeavesOnlyWhatIsRunning() {
    Digest call = Digest.of("running");
    ledger.replace(call, null, running("tool", false));
    long alone = ledger.bytes();
    add("tool", APPLIED, true, "result");

    clock.advance(Duration.ofDays(365));
    ledger.prune();

    assertThat(ledger.bytes()).isEqualTo(alone);
    assertThat(ledger.get(call).running()).isTrue();
  }

  @Test
  void aPlainSuccessAndAReceiptKeepTheirUser() {
    Origin plain = running("tool", false).origin();
    Origin.Slot slot = new Origin.Slot(Digest.of("slot"), 1, WINDOW.toNanos());
    Origin inRequest =
        new Origin(UUID.randomUUID(), "tool", null, null, plain.windows(), List.of(slot));

    Digest call = succeed(new Entry(plain.madeBy(7, null), 1, true, false, null));
    succeed(new Entry(inRequest.madeBy(8, null), 1, true, false, null));

    assertThat(ledger.get(call).origin().user()).isEqualTo(7);
    assertThat(ledger.get(slot.key()).origin().user()).isEqualTo(8);
  }

  @Test
  void anEntryThatWasSetAsideIsFoundWhileItHoldsRepeatsAndOneInDoubtComesFirst() {
    Digest shared = Digest.of("shared");
    Digest plain = succeed(setAside(shared, 1, false));
    assertThat(ledger.get(plain).origin().sharedCall()).isEqualTo(shared);
    assertThat(ledger.findSetAside(shared)).isNull();

    Digest replayed = succeed(setAside(shared, 2, true));
    Entry running = setAside(shared, 3, false);
    ledger.replace(Digest.of(3), null, running);
    assertThat(ledger.findSetAside(shared)).isEqualTo(Digest.of(3));
    assertThat(ledger.findSetAside(Digest.of("other"))).isNull();

    ledger.replace(Digest.of(3), running, null);
    assertThat(ledger.findSetAside(shared)).isEqualTo(replayed);

    clock.advance(WINDOW);
    assertThat(ledger.findSetAside(shared)).isNull();
  }

  private static Entry setAside(Digest shared, long user, boolean replayed) {
    return new Entry(running("tool", replayed).origin().madeBy(user, shared), 1, true, false, null);
  }

  private void repeat(Runnable write) {
    for (int i = 0; i < MORE_THAN_FIT; i++) {
      write.run();
      assertThat(ledger.bytes()).isLessThanOrEqualTo(CAPACITY);
    }
  }

  private Digest add(String tool, Outcome outcome, boolean replayed, Object result) {
    Entry entry = running(tool, replayed);
    Digest call = Digest.of(entry.id());
    Held held = result == null ? Held.NOTHING : Held.of(result);
    assertThat(ledger.replace(call, null, entry)).isTrue();
    assertThat(ledger.replace(call, entry, entry.endedWith(Ending.of(outcome, clock.now(), held))))
        .isTrue();
    return call;
  }

  private static Entry running(String tool, boolean replayed) {
    long window = WINDOW.toNanos();
    Origin.Windows windows = new Origin.Windows(window, window, replayed ? window : 0);
    return new Entry(
        new Origin(UUID.randomUUID(), tool, null, null, windows, List.of()), 1, true, false, null);
  }
}
