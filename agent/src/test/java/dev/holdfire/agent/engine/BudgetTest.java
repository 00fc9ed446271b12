package dev.holdfire.agent.engine;

import static dev.holdfire.agent.engine.Bench.FAILS;
import static dev.holdfire.agent.engine.Bench.SUCCEEDS;
import static dev.holdfire.agent.engine.model.Decision.REFUSE_AT_CAP;
import static dev.holdfire.agent.engine.model.Decision.RUN_AGAIN;
import static dev.holdfire.agent.engine.model.Decision.RUN_NEW;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.agent.engine.frame.Frame;
import dev.holdfire.agent.engine.frame.Frames;
import dev.holdfire.agent.engine.model.Decision;
import dev.holdfire.agent.engine.model.Stop;
import dev.holdfire.agent.engine.model.Tool;
import dev.holdfire.agent.engine.retry.RetryLoop;
import java.time.Duration;
import java.util.UUID;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The cap by the clock. */
class BudgetTest {
  private final Bench bench = new Bench("");
  private final Tool read = bench.tool(Tool.Kind.READ_ONLY).build();
  private final RetryLoop retry = bench.engine.retry("library");

  /** The thread's counts outlive a test. */
  private final String argument = UUID.randomUUID().toString();

  @AfterEach
  void leaveTheRetry() {
    retry.end();
  }

  @Test
  void theBudgetRunsFromTheStartOfTheFirstAttemptAndInterruptsNone() {
    assertThat(read(slow(20, FAILS))).isEqualTo(RUN_NEW);
    assertThat(read(slow(20, FAILS))).isEqualTo(RUN_AGAIN);
    assertThat(read(SUCCEEDS)).isEqualTo(REFUSE_AT_CAP);
    assertThat(bench.lastError)
        .hasMessageContaining("time budget of 30s")
        .cause()
        .hasMessage("lost");
  }

  @Test
  void aQuietBudgetPeriodResetsTheCountAndRefusalsDoNotDelayThat() {
    for (int i = 0; i < 3; i++) {
      read(FAILS);
    }

    bench.clock.advance(ofSeconds(29));
    assertThat(read(SUCCEEDS)).isEqualTo(REFUSE_AT_CAP);
    assertThat(bench.last().number()).isEqualTo(4);
    bench.clock.advance(ofSeconds(1));
    assertThat(read(SUCCEEDS)).isEqualTo(RUN_NEW);
  }

  @Test
  void remainingCountsFromTheFirstAttemptAndStopsAtZero() {
    read(slow(20, FAILS));
    Duration[] seen = new Duration[2];

    read(
        () -> {
          seen[0] = bench.engine.currentCall().remaining();
          bench.clock.advance(ofSeconds(60));
          seen[1] = bench.engine.currentCall().remaining();
          return "done";
        });

    assertThat(seen[0]).isBetween(ofSeconds(9), ofSeconds(10));
    assertThat(seen[1]).isZero();
  }

  @Test
  void aBackOffThatOutlastsTheBudgetStopsTheLibraryAndResetsNothing() {
    failedAttempt();
    assertThat(retry.mayRetryAfter(ofSeconds(29))).isTrue();

    bench.clock.advance(ofSeconds(60));

    assertThat(retry.mayRetry()).isFalse();
    assertThat(bench.stops).map(Stop::reason).containsExactly(Stop.Reason.AT_CAP);
  }

  @Test
  void aScheduledAttemptIsStoppedIfItWouldBeginTooLate() {
    failedAttempt();

    assertThat(retry.mayRetryAfter(ofSeconds(31))).isFalse();
  }

  @Test
  void aReadThatFailedLongAgoHoldsNothingAgainstALongAttempt() {
    retry.beginAttempt();
    read(FAILS);
    bench.clock.advance(ofSeconds(60));
    retry.attemptEnded(new IllegalStateException("another step"));

    assertThat(retry.mayRetry()).isTrue();
    retry.beginAttempt();
    assertThat(read(SUCCEEDS)).isEqualTo(RUN_NEW);
  }

  @Test
  void aDeadReadThatWasHandledDoesNotUseUpAnothersAttempts() {
    retry.beginAttempt();
    for (int i = 0; i < 3; i++) {
      read(FAILS);
    }
    bench.call(read, FAILS, "another");
    retry.attemptEnded(bench.lastError);

    assertThat(retry.mayRetry()).isTrue();
  }

  @Test
  void anAbandonedAttemptRefusesWritesForOneWindow() {
    Tool write = bench.tool(Tool.Kind.MUTATING).build();
    Frame late = retry.beginAttempt();
    retry.attemptEnded(new IllegalStateException());
    assertThat(retry.mayRetry()).isTrue();

    Frame own = Frames.resume(late);
    Decision soon = bench.call(write, SUCCEEDS, argument);
    bench.clock.advance(Duration.ofMinutes(10));
    Decision later = bench.call(write, SUCCEEDS, argument);
    Frames.restore(own);

    assertThat(soon).isEqualTo(Decision.REFUSE_ABANDONED);
    assertThat(later).isEqualTo(RUN_NEW);
  }

  private void failedAttempt() {
    retry.beginAttempt();
    read(FAILS);
    retry.attemptEnded(bench.lastError);
  }

  private Decision read(Supplier<Object> body) {
    return bench.call(read, body, argument);
  }

  private Supplier<Object> slow(int seconds, Supplier<Object> body) {
    return () -> {
      bench.clock.advance(ofSeconds(seconds));
      return body.get();
    };
  }
}
