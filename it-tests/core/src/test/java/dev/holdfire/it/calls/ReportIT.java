package dev.holdfire.it.calls;

import static dev.holdfire.Outcome.APPLIED;
import static dev.holdfire.Outcome.NOT_APPLIED;
import static dev.holdfire.Outcome.PARTIAL;
import static dev.holdfire.Outcome.UNKNOWN;
import static dev.holdfire.it.harness.Fork.unique;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.holdfire.Holdfire;
import dev.holdfire.Invocation;
import dev.holdfire.NotAppliedException;
import dev.holdfire.Outcome;
import dev.holdfire.WriteReport;
import dev.holdfire.it.harness.ForkedTest;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;

class ReportIT extends TicketCase {
  @ForkedTest(bothWays = true)
  void anEnvelopeReportedUnknownIsReturnedAndItsRepeatHeld() {
    nextRun(() -> report(UNKNOWN));
    assertThat(create(title)).isEqualTo("#1");
    assertHeld(() -> create(title));
    runs(() -> create(unique()));
  }

  @ForkedTest
  void anEnvelopeReportedNotAppliedIsNeverReplayed() {
    nextRun(() -> report(NOT_APPLIED));
    createOnce(key, title);
    assertThat(createOnce(key, title)).isEqualTo("#2");
    assertOneInvocation(1, 2);
  }

  @ForkedTest
  void aReportOverridesAThrow() {
    nextRun(
        () -> {
          report(NOT_APPLIED);
          throw new IllegalStateException();
        });
    thrown(IllegalStateException.class, () -> create(title));
    nextRun(
        () -> {
          report(UNKNOWN);
          throw new NotAppliedException();
        });
    thrown(NotAppliedException.class, () -> create(title));
    refused(() -> create(title));
  }

  @ForkedTest
  void aThrowReportedAppliedLeavesNothingToReplay() {
    nextRun(
        () -> {
          report(APPLIED);
          throw new IllegalStateException();
        });
    thrown(IllegalStateException.class, () -> createOnce(key, title));
    assertThat(refused(() -> createOnce(key, title))).hasMessageContaining("already");
  }

  @ForkedTest
  void theLastReportWins() {
    nextRun(
        () -> {
          report(UNKNOWN);
          report(APPLIED);
        });
    createOnce(key, title);
    assertThat(createOnce(key, title)).isEqualTo("#1");
  }

  @ForkedTest
  void aReportFromAnotherThreadCounts() {
    nextRun(
        () -> {
          Invocation call = Invocation.current();
          onAnotherThread(
                  () -> {
                    call.report(PARTIAL);
                    return call;
                  })
              .join();
        });
    create(title);
    refused(() -> create(title));
  }

  @ForkedTest
  void aReportAfterTheToolHasEndedIsIgnored() {
    AtomicReference<Invocation> call = new AtomicReference<>();
    nextRun(
        () -> {
          call.set(Invocation.current());
          throw new IllegalStateException();
        });
    thrown(IllegalStateException.class, () -> create(title));
    call.get().report(NOT_APPLIED);
    refused(() -> create(title));
  }

  @ForkedTest
  void anAppliedItemMakesARejectionPartial() {
    Throwable error =
        rejectBatch(
            () -> {
              item("row-b", APPLIED);
              item("row-a", NOT_APPLIED);
            });

    assertThat(refused(() -> create(title))).hasMessageContainingAll("row-b", "row-a");
    WriteReport report = Holdfire.explain(error).get(0);
    assertThat(report.outcome()).isEqualTo(PARTIAL);
    assertThat(report.items())
        .containsExactly(entry("row-b", APPLIED), entry("row-a", NOT_APPLIED));
  }

  @ForkedTest
  void anItemInDoubtMakesARejectionPartial() {
    rejectBatch(() -> item("row", UNKNOWN));
    refused(() -> create(title));
  }

  @ForkedTest
  void anItemsLaterStatusReplacesItsEarlierOne() {
    rejectBatch(
        () -> {
          item("row", UNKNOWN);
          item("row", NOT_APPLIED);
        });
    runs(() -> create(title));
  }

  @ForkedTest
  void anItemBeyondTheListedThousandStillMakesARejectionPartial() {
    Throwable error =
        rejectBatch(
            () -> {
              IntStream.range(0, 1_500).forEach(row -> item("row" + row, NOT_APPLIED));
              item("last", APPLIED);
            });
    refused(() -> create(title));
    assertThat(Holdfire.explain(error).get(0).items()).hasSize(1_000);
  }

  @ForkedTest
  void aReturnIsAppliedWhateverItsItemsSay() {
    nextRun(() -> item("row", UNKNOWN));
    createOnce(key, title);
    assertThat(createOnce(key, title)).isEqualTo("#1");
  }

  private Throwable rejectBatch(Runnable items) {
    nextRun(
        () -> {
          items.run();
          throw new NotAppliedException();
        });
    return thrown(NotAppliedException.class, () -> create(title));
  }

  private static void report(Outcome outcome) {
    Invocation.current().report(outcome);
  }

  private static void item(String id, Outcome outcome) {
    Invocation.current().item(id, outcome);
  }
}
