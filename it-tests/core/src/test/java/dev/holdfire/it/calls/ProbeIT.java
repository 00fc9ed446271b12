package dev.holdfire.it.calls;

import static dev.holdfire.it.harness.Fork.guarded;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.holdfire.Holdfire;
import dev.holdfire.Invocation;
import dev.holdfire.Mutating;
import dev.holdfire.ProbeResult;
import dev.holdfire.it.harness.ForkedTest;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;

class ProbeIT extends TicketCase {
  private static final String NO_DELAY = "probe.settle=0s";

  private final List<String> asked = new CopyOnWriteArrayList<>();
  private volatile Supplier<ProbeResult> answer = ProbeResult::unknown;

  @Mutating(probe = "wasFiled")
  String file(String title) {
    return send(title);
  }

  @Mutating(probe = "wasFiled")
  CompletableFuture<String> fileLater(String title) {
    return CompletableFuture.completedFuture(title).thenApply(this::send);
  }

  @SuppressWarnings("UnusedMethod") // The agent calls it.
  private ProbeResult wasFiled(String title) {
    asked.add(title);
    return answer.get();
  }

  @ForkedTest(bothWays = true)
  void aProbeThatFindsTheWriteAnswersTheRepeat() {
    loseThenAnswer(() -> ProbeResult.applied("found"));
    assertThat(file(title)).isEqualTo(guarded() ? "found" : "#2");
    assertThat(far.count()).isEqualTo(guarded() ? 1 : 2);
    assertThat(asked).isEqualTo(guarded() ? List.of(title) : List.of());
  }

  @ForkedTest
  void aProbesValueCompletesAFuture() {
    far.losingAnswers(1);
    answer = () -> ProbeResult.applied("found");
    assertThat(fileLater(title)).isCompletedExceptionally();
    assertThat(fileLater(title)).isCompletedWithValue("found");
    assertThat(far.count()).isEqualTo(1);
  }

  @ForkedTest
  void aValueThatTheToolCouldNotReturnIsRefused() {
    loseThenAnswer(() -> ProbeResult.applied(42));
    assertThat(refused(() -> file(title))).hasMessageContaining("already");
  }

  @ForkedTest
  void aProbeThatCannotTellIsAskedAgainNextTime() {
    loseThenAnswer(ProbeResult::unknown);
    refused(() -> file(title));
    answer = () -> null;
    refused(() -> file(title));
    answer =
        () -> {
          throw new LinkageError("the probe is broken");
        };
    refused(() -> file(title));
    answer = () -> ProbeResult.applied("found");
    assertThat(file(title)).isEqualTo("found");
  }

  @ForkedTest
  void aProbeIsNotAskedAboutFirstCallsSuccessesOrRunningCalls() {
    file(title);
    Running second = start(() -> file(title));
    refused(() -> file(title));
    second.finish();
    assertThat(asked).isEmpty();
  }

  @ForkedTest
  void notFoundIsRefusedWhileTheFirstRequestMayStillLand() {
    loseThenAnswer(ProbeResult::notApplied);
    refused(() -> file(title));
  }

  @ForkedTest(settings = NO_DELAY)
  void notFoundLetsTheWriteRunOnceMore() {
    loseThenAnswer(ProbeResult::notApplied);
    assertThat(file(title)).isEqualTo("#2");
    assertOneInvocation(1, 2);
  }

  @ForkedTest(settings = NO_DELAY)
  void aProbeThatNeverFindsTheWriteDoesNotAllowEndlessRepeats() {
    answer = ProbeResult::notApplied;
    assertThat(triesOfAFailingCall(this::file)).isBetween(2, 3);
  }

  @ForkedTest(settings = NO_DELAY)
  void aStaleNotFoundDoesNotRepeatAWriteThatRanMeanwhile() {
    Gate slowProbe = new Gate(1);
    loseThenAnswer(
        () -> {
          answer = ProbeResult::notApplied;
          slowProbe.pass();
          return ProbeResult.notApplied();
        });
    CompletableFuture<Throwable> slow = onAnotherThread(() -> catchThrowable(() -> file(title)));
    slowProbe.awaitArrivals();
    Throwable quick = catchThrowable(() -> file(title));
    slowProbe.open();

    assertThat(Arrays.asList(quick, slow.join())).containsNull();
    assertThat(far.count()).isEqualTo(2);
  }

  @ForkedTest
  void aProbeMayUseOtherTools() {
    loseThenAnswer(() -> ProbeResult.applied(find(title)));
    assertThat(file(title)).isEqualTo("#2");
  }

  @ForkedTest
  void aProbeThatCallsItsOwnToolDoesNotRecurse() {
    loseThenAnswer(() -> ProbeResult.applied(file(title)));
    refused(() -> file(title));
    assertThat(asked).hasSize(1);
  }

  @ForkedTest
  void aProbeKnowsTheInvocationThatItIsAskedAbout() {
    answer = () -> ProbeResult.applied(Invocation.current().key());
    Throwable lost = lose(() -> file(title));
    assertThat(file(title)).isEqualTo(Holdfire.explain(lost).get(0).id());
  }

  private void loseThenAnswer(Supplier<ProbeResult> probe) {
    lose(() -> file(title));
    answer = probe;
  }
}
