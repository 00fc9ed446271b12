package dev.holdfire.it.calls;

import static dev.holdfire.Outcome.UNKNOWN;
import static dev.holdfire.it.harness.Fork.unique;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.holdfire.Invocation;
import dev.holdfire.Mutating;
import dev.holdfire.ReadOnly;
import dev.holdfire.RetryLimitException;
import dev.holdfire.it.harness.ForkedTest;
import dev.holdfire.it.harness.Waits;
import java.io.UncheckedIOException;
import java.time.Duration;

class CapIT extends TicketCase {
  @ReadOnly(maxAttempts = 4, budget = "1h")
  String findPatiently(String title) {
    return send(title);
  }

  @ReadOnly(budget = "1ms")
  String findQuickly(String title) {
    return send(title);
  }

  @ForkedTest(bothWays = true)
  void aDeadReadIsTriedThreeTimes() {
    assertRead(this::find);
  }

  @ForkedTest(bothWays = true)
  void idempotentAndRejectedWritesHaveTheSameCap() {
    assertRead(this::upsert);
    assertRead(this::createOrReject);
  }

  @Mutating(notAppliedOn = UncheckedIOException.class)
  String createOrReject(String title) {
    return send(title);
  }

  @ForkedTest
  void aFlakyReadRecoversAsOneInvocation() {
    failReads(2);
    assertThat(find(title)).isEqualTo("#3");
    assertOneInvocation(1, 2, 3);
  }

  @ForkedTest
  void theLimitNamesTheInvocationAndHasTheLastErrorAsItsCause() {
    failReads(2);
    Throwable last = lose(() -> find(title));
    RetryLimitException limit = capped();
    assertThat(limit.getCause()).isSameAs(last);
    assertThat(limit.invocationId()).isEqualTo(firstId());
    assertThat(limit.getMessage()).contains("find").doesNotContain(title, "was lost");
  }

  @ForkedTest
  void pollingIsNeverCappedAndASuccessResetsTheCount() {
    for (int poll = 0; poll < 20; poll++) {
      failReads(2);
      runs(() -> find(title));
      runs(() -> find(title));
    }
  }

  @ForkedTest
  void anotherCallsSuccessDoesNotResetTheCount() {
    for (int i = 0; i < 3; i++) {
      failReads(1);
      find(unique());
    }
    capped();
  }

  @ForkedTest
  void threadsDoNotShareACount() {
    failReads(3);
    runs(() -> onAnotherThread(() -> find(title)).join());
    capped();
  }

  @ForkedTest
  void aFreshRequestAroundEachTryDoesNotEscapeTheCap() {
    assertRead(title -> inRequest(unique(), () -> find(title)));
  }

  @ForkedTest
  void equalReadsRunAtOnce() {
    Running first = start(() -> find(title));
    runs(() -> find(title));
    assertThat(first.finish()).isEqualTo("#1");
  }

  @ForkedTest
  void aReadThatReportsAFailureIsCapped() {
    for (int i = 0; i < 3; i++) {
      nextRun(() -> Invocation.current().report(UNKNOWN));
      find(title);
    }
    capped();
  }

  @ForkedTest
  void aToolMaySetItsOwnCap() {
    assertThat(triesOfAFailingCall(this::findPatiently)).isEqualTo(4);
    assertThat(seen.get(0).remaining()).isBetween(Duration.ofMinutes(30), Duration.ofHours(1));
  }

  @ForkedTest
  void theBudgetIsCountedFromTheFirstAttempt() {
    nextRun(
        () -> {
          Waits.until(
              () -> Invocation.current().remaining().compareTo(Duration.ofMillis(29_990)) < 0);
          throw new IllegalStateException();
        });
    thrown(IllegalStateException.class, () -> find(title));
    find(title);
    assertThat(seen.get(1).remaining()).isPositive().isLessThan(Duration.ofMillis(29_990));
  }

  @ForkedTest
  void aSpentBudgetInterruptsNothing() {
    nextRun(() -> Waits.until(() -> Invocation.current().remaining().isZero()));
    assertThat(findQuickly(title)).isEqualTo("#1");
    assertThat(Thread.interrupted()).isFalse();
  }

  @ForkedTest
  void aCappedReadIsTriedAfreshAfterABudgetPeriodDespiteRefusals() {
    far.losingEveryAnswer();
    Waits.until(() -> catchThrowable(() -> findQuickly(title)) != null && far.count() > 3);
    assertThat(seen.get(3).id()).isNotEqualTo(firstId());
  }

  private void failReads(int times) {
    for (int i = 0; i < times; i++) {
      lose(() -> find(title));
    }
  }

  private RetryLimitException capped() {
    return unsent(RetryLimitException.class, () -> find(title));
  }
}
