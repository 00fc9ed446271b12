package dev.holdfire.agent.ledger.memory;

import static dev.holdfire.Outcome.APPLIED;
import static dev.holdfire.Outcome.UNKNOWN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.holdfire.Outcome;
import dev.holdfire.agent.CapturedLog;
import dev.holdfire.agent.heap.Budget;
import dev.holdfire.agent.heap.Held;
import dev.holdfire.agent.identity.Digest;
import dev.holdfire.agent.ledger.Ending;
import dev.holdfire.agent.ledger.Entry;
import dev.holdfire.agent.ledger.LedgerException;
import dev.holdfire.agent.ledger.Origin;
import dev.holdfire.agent.ledger.SpanRef;
import dev.holdfire.agent.ledger.TestClock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class MemoryLedgerTest {
  private static final int CAPACITY = 100_000;
  private static final int MORE_THAN_FIT = 3_000;
  private static final Duration WINDOW = Duration.ofMinutes(10);

  @RegisterExtension final CapturedLog log = new CapturedLog();
  private final TestClock clock = new TestClock();
  private final Budget budget = new Budget(CAPACITY);
  private final MemoryLedger ledger = new MemoryLedger(budget, Duration.ZERO, clock);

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
  void callsThatShareAStripeEndApart() {
    Entry first = running("tool", false);
    Entry second = running("tool", false);
    assertThat(ledger.replace(Digest.of(1), null, first)).isTrue();
    assertThat(ledger.replace(Digest.of(2), null, second)).isTrue();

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
  void itForgetsTheOldestKeysOfTheToolThatHoldsMostAndCountsThem() {
    Digest inDoubt = add("busy", UNKNOWN, false, null);
    Digest payment = add("payment", APPLIED, true, "receipt");
    List<Digest> busy = new ArrayList<>();

    repeat(() -> busy.add(add("busy", APPLIED, true, "result")));

    assertThat(resultOf(payment)).isEqualTo("receipt");
    assertThat(ledger.get(inDoubt).outcome()).isEqualTo(UNKNOWN);
    int forgotten = (int) ledger.countForgotten();
    assertThat(busy.subList(0, forgotten)).isNotEmpty().allMatch(call -> ledger.get(call) == null);
    assertThat(busy.subList(forgotten, busy.size())).allMatch(call -> ledger.get(call) != null);
    assertThat(resultOf(busy.get(forgotten))).isNull();
    assertThat(resultOf(busy.get(busy.size() - 1))).isEqualTo("result");
    assertThat(log.text()).contains("forgot the oldest successes of busy", "holdfire.memory");
  }

  @Test
  void theDefaultBudgetHolds600000KeysWithTheirUsersAndSpans() {
    MemoryLedger usual = new MemoryLedger(64_000_000, clock);
    Origin.Windows windows = running("tool", true).origin().windows();
    Random random = new Random(1);

    for (int key = 0; key < 600_000; key++) {
      Digest call = new Digest(random.nextLong(), key, 0, random.nextLong());
      Origin origin =
          new Origin(new UUID(0, key), "tool", call, new SpanRef(1, 2, 3), windows, List.of());
      Ending success = Ending.of(APPLIED, clock.now(), Held.NULL);
      usual.replace(call, null, new Entry(origin.madeBy(7, null), 1, false, false, success));
    }

    assertThat(usual.countForgotten()).isZero();
  }

  @Test
  void keysThatHaveExpiredMakeRoomAndAreNotCountedAsForgotten() {
    Stream.generate(() -> add("old", APPLIED, true, null)).limit(700).forEach(call -> {});
    clock.advance(WINDOW);

    List<Digest> fresh = Stream.generate(() -> add("new", APPLIED, true, null)).limit(700).toList();

    assertThat(fresh).allMatch(call -> ledger.get(call) != null);
    assertThat(ledger.countForgotten()).isZero();
  }

  @Test
  void countingRepeatsShedsNothing() {
    List<Digest> calls =
        Stream.generate(() -> add("tool", APPLIED, true, new byte[1_000])).limit(100).toList();
    List<Digest> withResult = calls.stream().filter(call -> resultOf(call) != null).toList();
    assertThat(withResult).hasSizeBetween(50, 99);

    for (int round = 0; round < 3; round++) {
      calls.forEach(this::countRepeat);
    }

    assertThat(withResult).allMatch(call -> resultOf(call) != null);
    assertThat(calls).allMatch(call -> ledger.get(call).attempts() == 4);
  }

  @Test
  void aKeyThatIsRepeatedVeryOftenKeepsItsCountAndItsResult() {
    Digest call = add("tool", APPLIED, true, "result");
    Entry stale = ledger.get(call);

    repeat(() -> countRepeat(call));

    assertThat(ledger.replace(call, stale, null)).isFalse();
    assertThat(ledger.get(call).attempts()).isEqualTo(1 + MORE_THAN_FIT);
    assertThat(resultOf(call)).isEqualTo("result");
  }

  @Test
  void aResultThatCouldNeverFitShedsNoOther() {
    Digest small = add("tool", APPLIED, true, "result");

    Digest huge = add("tool", APPLIED, true, new byte[CAPACITY]);

    assertThat(resultOf(huge)).isNull();
    assertThat(resultOf(small)).isEqualTo("result");
  }

  @Test
  void resultsThatShareACatalogueAreChargedForItOnceAndForAsLongAsOneIsHeld() {
    Map<Integer, String> catalogue = new LinkedHashMap<>();
    for (int product = 0; product < 100; product++) {
      catalogue.put(product, "product " + product);
    }
    add("tool", APPLIED, true, List.of("first", catalogue));
    clock.advance(WINDOW.dividedBy(2));

    List<Digest> later =
        Stream.generate(() -> add("tool", APPLIED, true, List.of("later", catalogue)))
            .limit(50)
            .toList();
    assertThat(later).allMatch(call -> resultOf(call) != null);

    later.subList(1, 50).forEach(call -> ledger.replace(call, ledger.get(call), null));
    clock.advance(WINDOW.dividedBy(2));
    ledger.prune();
    long whole = Held.ifSmall(catalogue).bytes();
    assertThat(budget.used()).isBetween(whole, 2 * whole);

    clock.advance(WINDOW);
    ledger.prune();
    assertThat(budget.used()).isLessThan(whole / 10);
  }

  @Test
  void aLaterRunLearnsThatReceiptsOfItsRequestWereForgotten() {
    long keep = WINDOW.toNanos();
    Origin.Windows windows = running("tool", false).origin().windows();
    repeat(
        () -> {
          UUID id = UUID.randomUUID();
          List<Origin.Slot> slots = List.of(new Origin.Slot(Digest.of(id, "slot"), 1, keep, 7));
          succeed(
              new Entry(
                  new Origin(id, "tool", null, null, windows, slots).madeBy(5, null),
                  1,
                  true,
                  false,
                  null));
        });
    Digest key = Digest.of("another slot");

    assertThat(ledger.hasForgottenReceipts(new Origin.Slot(key, 2, keep, 7), 5)).isTrue();
    assertThat(ledger.hasForgottenReceipts(new Origin.Slot(key, 1, keep, 7), 5)).isFalse();
    assertThat(ledger.hasForgottenReceipts(new Origin.Slot(key, 2, keep, 8), 5)).isFalse();
    assertThat(ledger.hasForgottenReceipts(new Origin.Slot(key, 2, keep, 7), 6)).isFalse();
    clock.advance(WINDOW);
    assertThat(ledger.hasForgottenReceipts(new Origin.Slot(key, 2, keep, 7), 5)).isFalse();
  }

  @Test
  void callsThatWaitForATransactionTakeNoRoom() {
    Digest keyed = add("tool", APPLIED, true, "result");

    repeat(
        () -> {
          Entry write = running("tool", false);
          assertThat(ledger.replace(Digest.of(write.id()), null, write)).isTrue();
          ledger.noteUncommitted(Digest.of(write.id()));
        });

    assertThat(resultOf(keyed)).isEqualTo("result");
  }

  /** Calls are stored, counted on, replaced and removed at random, beside a plain map. */
  @Test
  void aSuccessIsReadBackAsItWasStored() {
    Budget plenty = new Budget(8_000_000);
    MemoryLedger roomy = new MemoryLedger(plenty, Duration.ZERO, clock);
    Map<Digest, Entry> stored = new HashMap<>();
    Random random = new Random(1);
    for (int step = 0; step < 50_000; step++) {
      Digest call = Digest.of(random.nextInt(random.nextBoolean() ? 3 : 5_000));
      Entry seen = roomy.get(call);
      Entry expected = stored.get(call);
      assertThat(describe(seen)).isEqualTo(describe(expected));

      boolean counts = seen != null && random.nextBoolean();
      Entry next = counts ? seen.withOneMoreAttempt(false) : randomSuccessOrNull(random);
      assertThat(roomy.replace(call, seen, next)).isTrue();
      stored.put(call, next);
    }

    clock.advance(WINDOW);
    roomy.prune();
    assertThat(plenty.used()).as("what the stripes have charged ahead").isLessThan(60_000);
  }

  private Entry randomSuccessOrNull(Random random) {
    Origin origin =
        new Origin(
                new UUID(random.nextLong(), random.nextLong()),
                "tool " + random.nextInt(3),
                random.nextBoolean() ? new Digest(random.nextLong(), 0, 0, 0) : null,
                random.nextBoolean() ? new SpanRef(random.nextLong(), 2, random.nextLong()) : null,
                running("tool", true).origin().windows(),
                List.of())
            .madeBy(random.nextInt(3), null);
    Held result = Held.of(random.nextBoolean() ? random.nextLong() : null);
    Ending ending = Ending.of(APPLIED, clock.now(), result);
    return random.nextInt(10) == 0
        ? null
        : new Entry(origin, 1 + random.nextInt(260), false, random.nextBoolean(), ending);
  }

  private static String describe(Entry entry) {
    return entry == null
        ? "none"
        : "%s %d %b %s"
            .formatted(
                entry.origin(),
                entry.attempts(),
                entry.twinRefused(),
                entry.ending().result().open().value());
  }

  private void countRepeat(Digest call) {
    Entry seen = ledger.get(call);
    assertThat(ledger.replace(call, seen, seen.withOneMoreAttempt(false))).isTrue();
  }

  private Object resultOf(Digest call) {
    return ledger.get(call).ending().result().as(Object.class);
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
    long alone = budget.used();
    repeat(() -> add("tool", APPLIED, true, "result"));

    clock.advance(Duration.ofDays(365));
    ledger.prune();

    assertThat(budget.used()).isCloseTo(alone, within(CAPACITY / 200L));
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
      assertThat(budget.used()).isLessThanOrEqualTo(CAPACITY);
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
