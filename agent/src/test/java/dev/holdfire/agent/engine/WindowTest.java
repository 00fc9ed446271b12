package dev.holdfire.agent.engine;

import static dev.holdfire.agent.engine.Bench.FAILS;
import static dev.holdfire.agent.engine.Bench.SUCCEEDS;
import static dev.holdfire.agent.engine.model.Decision.REFUSE_APPLIED;
import static dev.holdfire.agent.engine.model.Decision.REFUSE_IN_DOUBT;
import static dev.holdfire.agent.engine.model.Decision.REFUSE_RUNNING;
import static dev.holdfire.agent.engine.model.Decision.REPLAY;
import static dev.holdfire.agent.engine.model.Decision.RUN_AGAIN;
import static dev.holdfire.agent.engine.model.Decision.RUN_NEW;
import static dev.holdfire.agent.engine.model.Tool.Kind.MUTATING;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.Outcome;
import dev.holdfire.ProbeResult;
import dev.holdfire.agent.CapturedLog;
import dev.holdfire.agent.config.Dedupe;
import dev.holdfire.agent.engine.model.Attempt;
import dev.holdfire.agent.engine.model.BoundedMap;
import dev.holdfire.agent.engine.model.Decision;
import dev.holdfire.agent.engine.model.Tool;
import dev.holdfire.agent.ledger.Verdict;
import java.time.Duration;
import java.util.UUID;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** For how long each outcome holds. */
class WindowTest {
  private static final Duration MOMENT = Duration.ofSeconds(1);

  @RegisterExtension final CapturedLog log = new CapturedLog();
  private Bench bench = new Bench("");
  private Tool write = bench.tool(MUTATING).build();

  @Test
  void doubtHoldsForTenMinutesFromTheOutcome() {
    call(
        () -> {
          bench.clock.advance(Duration.ofHours(1));
          return FAILS.get();
        });

    assertThat(call(SUCCEEDS)).isEqualTo(REFUSE_IN_DOUBT);
    assertThat(bench.lastError).hasMessageContaining("The hold ends at 2030-01-01T01:10:01Z");
    assertHolds(REFUSE_IN_DOUBT, Duration.ofMinutes(10), () -> call(SUCCEEDS));
  }

  @Test
  void aRunningCallNeverExpiresAndItsTwinHoldsTheSuccess() {
    call(
        () -> {
          bench.clock.advance(Duration.ofDays(365));
          return call(SUCCEEDS);
        });

    assertThat(bench.attempts).map(Attempt::decision).containsExactly(REFUSE_RUNNING, RUN_NEW);
    assertHolds(REFUSE_APPLIED, Duration.ofMinutes(10), () -> call(SUCCEEDS));
  }

  @Test
  void aKeyHoldsForADay() {
    write = bench.tool(MUTATING).keyParameter(0).build();
    call(SUCCEEDS);
    assertHolds(REPLAY, Duration.ofHours(24), () -> call(FAILS));
    assertHolds(REFUSE_IN_DOUBT, Duration.ofHours(24), () -> call(SUCCEEDS));
  }

  @Test
  void dedupeReplaysForItsOwnDurationAndLengthensDoubt() {
    write = bench.tool(MUTATING).dedupe(new Dedupe(Duration.ofHours(1), false)).build();
    call(SUCCEEDS);
    assertHolds(REPLAY, Duration.ofHours(1), () -> call(FAILS));
    assertHolds(REFUSE_IN_DOUBT, Duration.ofHours(1), () -> call(SUCCEEDS));
  }

  @Test
  void aShortDedupeDoesNotShortenDoubt() {
    write = bench.tool(MUTATING).dedupe(new Dedupe(Duration.ofSeconds(5), false)).build();
    call(SUCCEEDS);
    assertHolds(REPLAY, Duration.ofSeconds(5), () -> call(FAILS));
    assertHolds(REFUSE_IN_DOUBT, Duration.ofMinutes(10), () -> call(SUCCEEDS));
  }

  @Test
  void aRequestIsKeptForADay() {
    inRequest(() -> call(SUCCEEDS));
    assertHolds(REPLAY, Duration.ofHours(24), () -> inRequest(() -> call(FAILS)));
    assertHolds(REFUSE_IN_DOUBT, Duration.ofHours(24), () -> inRequest(() -> call(SUCCEEDS)));
  }

  @Test
  void aLongRunStillTellsItsOwnRepeatsFromAnEarlierRun() {
    Supplier<Decision> repeatAfterManyOthers =
        () -> {
          call(SUCCEEDS);
          for (int other = 0; other < 2 * BoundedMap.LIMIT; other++) {
            bench.call(write, SUCCEEDS, other);
          }
          return call(SUCCEEDS);
        };

    assertThat(inRequest(repeatAfterManyOthers)).isEqualTo(RUN_NEW);
    Attempt second = bench.last();
    assertThat(inRequest(repeatAfterManyOthers)).isEqualTo(REPLAY);
    assertThat(bench.last().id()).isEqualTo(second.id());
  }

  @Test
  void aToolsOwnWindowLeavesTheOthersAlone() {
    bench = new Bench("tool.com.acme.pay.window=1h");
    Tool pay = withSettingsOf("com.acme.pay").build();
    bench.call(pay, FAILS);
    bench.call(write, FAILS);
    bench.clock.advance(Duration.ofMinutes(59));

    assertThat(bench.call(write, SUCCEEDS)).isEqualTo(RUN_NEW);
    assertThat(bench.call(pay, SUCCEEDS)).isEqualTo(REFUSE_IN_DOUBT);
    bench.clock.advance(Duration.ofMinutes(2));
    assertThat(bench.call(pay, SUCCEEDS)).isEqualTo(RUN_NEW);
  }

  @Test
  void aToolsOwnKeyWindowAndSettleDelayCount() {
    bench = new Bench("tool.pay.key-window=1m,tool.ship.probe.settle=0s");
    Tool pay = withSettingsOf("pay").keyParameter(0).build();
    Tool ship = withSettingsOf("ship").withProbe().build();
    bench.probeAnswer = ProbeResult.notApplied();
    bench.call(pay, FAILS, "k");
    bench.call(ship, FAILS);

    assertThat(bench.call(ship, SUCCEEDS)).isEqualTo(RUN_AGAIN);
    assertThat(bench.call(pay, SUCCEEDS, "k")).isEqualTo(REFUSE_IN_DOUBT);
    bench.clock.advance(Duration.ofSeconds(61));
    assertThat(bench.call(pay, SUCCEEDS, "k")).isEqualTo(RUN_NEW);
  }

  private Tool.Builder withSettingsOf(String name) {
    return bench.tool(MUTATING).name(name).with(bench.engine.settings().toolOptions(name));
  }

  @Test
  void foreverHoldsDoubtUntilItIsResolved() {
    bench = new Bench("window=forever");
    write = bench.tool(MUTATING).build();
    call(FAILS);
    bench.clock.advance(Duration.ofDays(10_000));

    assertThat(call(SUCCEEDS)).isEqualTo(REFUSE_IN_DOUBT);
    assertThat(bench.lastError).hasMessageContaining("until it is resolved");
    assertThat(bench.engine.resolve(bench.last().id().toString(), Outcome.NOT_APPLIED)).isTrue();
    assertThat(call(SUCCEEDS)).isEqualTo(RUN_AGAIN);
  }

  @Test
  void aProbeThatFindsNothingIsBelievedOnlyAfterTheSettleDelay() {
    write = bench.tool(MUTATING).withProbe().build();
    bench.probeAnswer = ProbeResult.notApplied();
    call(FAILS);

    bench.clock.advance(Duration.ofSeconds(9));
    assertThat(call(SUCCEEDS)).isEqualTo(REFUSE_IN_DOUBT);
    bench.clock.advance(MOMENT);
    assertThat(call(FAILS)).isEqualTo(RUN_AGAIN);
    assertThat(call(SUCCEEDS)).isEqualTo(REFUSE_IN_DOUBT);
  }

  @Test
  void anOperatorsAppliedRefusesUntilTheHoldWouldHaveEnded() {
    call(FAILS);
    bench.clock.advance(Duration.ofMinutes(4));

    resolveAsApplied(Verdict.ofOperator("on-call", null));

    assertHolds(REFUSE_APPLIED, Duration.ofMinutes(6), () -> call(SUCCEEDS));
  }

  @Test
  void afterAHoldWithoutEndItRefusesForTheUsualWindow() {
    bench = new Bench("window=forever");
    write = bench.tool(MUTATING).build();
    call(FAILS);

    resolveAsApplied(Verdict.ofOperator("on-call", null));

    assertHolds(REFUSE_APPLIED, Duration.ofMinutes(10), () -> call(SUCCEEDS));
  }

  @Test
  void theApplicationsOwnVerdictLetsTheNextCallRunAndComesTooLateAfterTheHold() {
    call(FAILS);
    assertThat(bench.engine.resolve(bench.last().id().toString(), Outcome.APPLIED)).isTrue();
    assertThat(call(FAILS)).isEqualTo(RUN_NEW);

    bench.clock.advance(Duration.ofMinutes(10));

    assertThat(bench.engine.resolve(bench.last().id().toString(), Outcome.APPLIED)).isFalse();
  }

  @Test
  void anExtendedHoldOutlastsAnotherAttempt() {
    write = bench.tool(Tool.Kind.IDEMPOTENT).build();
    call(FAILS);
    UUID id = bench.last().id();
    bench.engine.verdicts().extendAlone(id, Duration.ofHours(1).toNanos());
    call(FAILS);

    bench.clock.advance(Duration.ofMinutes(69));

    assertThat(bench.ledger.findUnsettled(id)).isNotNull();
  }

  private void resolveAsApplied(Verdict verdict) {
    assertThat(bench.engine.verdicts().resolve(bench.last().id(), Outcome.APPLIED, verdict))
        .isTrue();
  }

  /** The repeat just before the end must not extend the hold. */
  private void assertHolds(Decision held, Duration window, Supplier<Decision> repeat) {
    bench.clock.advance(window.minus(MOMENT));
    assertThat(repeat.get()).isEqualTo(held);
    bench.clock.advance(MOMENT);
    assertThat(repeat.get()).isEqualTo(RUN_NEW);
  }

  private Decision call(Supplier<Object> body) {
    return bench.call(write, body, "argument");
  }

  private Decision inRequest(Supplier<Decision> run) {
    Runnable close = bench.engine.request("request");
    try {
      return run.get();
    } finally {
      close.run();
    }
  }
}
