package dev.holdfire.it.reactive;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.holdfire.Holdfire;
import dev.holdfire.NotAppliedException;
import dev.holdfire.VersionConflictException;
import dev.holdfire.it.harness.FarSide;
import dev.holdfire.it.harness.Fork;
import dev.holdfire.it.harness.ForkedTest;
import io.github.resilience4j.retry.Retry;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;

/** What every retry operator does with blocking tools inside it. */
class OperatorsIT {
  private static int onceElse(int unguarded) {
    return Fork.guarded() ? 1 : unguarded;
  }

  @ForkedTest(bothWays = true)
  void aLostWriteRunsOnceAndGivesItsOwnError() {
    Operator.each(
        operator -> {
          Desk desk = Desk.down();
          assertThatThrownBy(() -> operator.run(desk::write))
              .isInstanceOf(UncheckedIOException.class);
          assertThat(desk.count()).isEqualTo(onceElse(Operator.ATTEMPTS));
        });
    assertThat(Fork.log()).doesNotContain("not protected");
  }

  @ForkedTest(bothWays = true)
  void aWriteIsNotRepeatedWhenALaterStepFails() {
    Operator.each(
        operator -> {
          Desk desk = new Desk();
          RuntimeException later = new IllegalStateException("a later step");
          assertThatThrownBy(() -> operator.run(() -> failAfter(desk.write(), later)))
              .isSameAs(later);
          assertThat(desk.count()).isEqualTo(onceElse(Operator.ATTEMPTS));
          assertThat(Holdfire.explain(later)).hasSize(Fork.guarded() ? 1 : 0);
        });
  }

  @ForkedTest
  void anAttemptThatFailedBeforeItsWriteIsRetried() {
    Operator.each(
        operator -> {
          Desk desk = new Desk();
          AtomicInteger attempts = new AtomicInteger();
          String result =
              operator.run(
                  () ->
                      attempts.incrementAndGet() < Operator.ATTEMPTS
                          ? failAfter("", new IllegalStateException())
                          : desk.write());
          assertThat(result).isEqualTo("#1");
          assertThat(operator.run(desk::write)).isEqualTo("#2");
        });
  }

  @ForkedTest(bothWays = true)
  void codeThatIsNoToolKeepsAllItsRetries() {
    Operator.each(
        operator -> {
          FarSide farSide = new FarSide().losingEveryAnswer();
          assertThatThrownBy(() -> operator.run(() -> farSide.send("x")))
              .isInstanceOf(UncheckedIOException.class);
          assertThat(farSide.count()).isEqualTo(Operator.ATTEMPTS);
        });
  }

  @ForkedTest(bothWays = true)
  void readsRetryUpToTheCap() {
    Operator.each(
        operator -> {
          assertThat(operator.run(Desk.losing(2)::read)).isEqualTo("#3");
          Desk desk = Desk.down();
          assertThatThrownBy(() -> operator.run(desk::read))
              .isInstanceOf(UncheckedIOException.class);
          assertThat(desk.count()).isEqualTo(Fork.guarded() ? 3 : Operator.ATTEMPTS);
        });
  }

  @ForkedTest
  void anIdempotentWriteRetriesWithOneKey() {
    Operator.each(
        operator -> {
          Desk desk = Desk.losing(2);
          assertThat(operator.run(desk::upsert)).isEqualTo("#3");
          assertThat(Set.copyOf(desk.keys)).hasSize(1);
        });
  }

  @ForkedTest
  void aWriteThatWasNotAppliedRetriesButAConflictDoesNot() {
    Operator.each(
        operator -> {
          Desk rejecting = new Desk();
          RuntimeException no = new NotAppliedException("no");
          assertThatThrownBy(() -> operator.run(() -> rejecting.reject(no))).isSameAs(no);
          assertThat(rejecting.count()).isEqualTo(3);

          Desk conflicting = new Desk();
          RuntimeException stale = new VersionConflictException("stale", "2", "open");
          assertThatThrownBy(() -> operator.run(() -> conflicting.reject(stale))).isSameAs(stale);
          assertThat(conflicting.count()).isEqualTo(1);
        });
  }

  @ForkedTest(bothWays = true)
  void nestingInABlockingRetryGivesOneWriteAndThreeReads() {
    Operator.each(
        operator -> {
          Retry outer = Operator.resilience4j();
          Desk writes = new Desk();
          Desk reads = Desk.down();
          RuntimeException later = new IllegalStateException("a later step");
          assertThatThrownBy(
                  () ->
                      outer.executeSupplier(
                          () -> operator.run(() -> failAfter(writes.write(), later))))
              .isSameAs(later);
          assertThatThrownBy(() -> outer.executeSupplier(() -> operator.run(reads::read)))
              .isInstanceOf(UncheckedIOException.class);
          int unguarded = Operator.ATTEMPTS * Operator.ATTEMPTS;
          assertThat(writes.count()).isEqualTo(onceElse(unguarded));
          assertThat(reads.count()).isEqualTo(Fork.guarded() ? 3 : unguarded);
        });
  }

  @ForkedTest
  void soDoesABlockingRetryInside() {
    Operator.each(
        operator -> {
          Retry inner = Operator.resilience4j();
          Desk writes = Desk.down();
          Desk reads = Desk.down();
          assertThatThrownBy(() -> operator.run(() -> inner.executeSupplier(writes::write)))
              .isInstanceOf(UncheckedIOException.class);
          assertThatThrownBy(() -> operator.run(() -> inner.executeSupplier(reads::read)))
              .isInstanceOf(UncheckedIOException.class);
          assertThat(List.of(writes.count(), reads.count())).containsExactly(1, 3);
        });
  }

  @ForkedTest(settings = "after-write=replay")
  void withReplayTheRetryGoesOnAfterAnAppliedWrite() {
    Operator.each(
        operator -> {
          Desk desk = new Desk();
          AtomicInteger attempts = new AtomicInteger();
          String result =
              operator.run(
                  () ->
                      attempts.incrementAndGet() < 3
                          ? failAfter(desk.write(), new IllegalStateException())
                          : desk.write());
          assertThat(result).isEqualTo("#1");
          assertThat(desk.count()).isEqualTo(1);

          Desk lost = Desk.down();
          assertThatThrownBy(() -> operator.run(lost::write))
              .isInstanceOf(UncheckedIOException.class);
          assertThat(lost.count()).isEqualTo(1);
        });
  }

  @ForkedTest(settings = "mode=observe")
  void observeModeStopsNothing() {
    Operator.each(
        operator -> {
          Desk desk = Desk.down();
          assertThatThrownBy(() -> operator.run(desk::write))
              .isInstanceOf(UncheckedIOException.class);
          assertThat(desk.count()).isEqualTo(Operator.ATTEMPTS);
        });
  }

  private static String failAfter(String unusedResult, RuntimeException error) {
    throw error;
  }
}
