package dev.holdfire.it.calls;

import static dev.holdfire.it.harness.Fork.guarded;
import static dev.holdfire.it.harness.Fork.unique;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.Holdfire;
import dev.holdfire.it.harness.ForkedTest;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Stream;

class RequestIT extends TicketCase {
  private final String request = unique();

  @ForkedTest(bothWays = true)
  void aLaterRunGetsTheResultsOfTheFirst() {
    run(1);
    assertThat(run(1)).containsExactly(guarded() ? "#1" : "#2");
    runs(() -> inRequest(unique(), () -> create(title)));
    runs(() -> create(title));
  }

  @ForkedTest
  void theNthCallMeetsTheNthOfEarlierRuns() {
    assertThat(run(2)).containsExactly("#1", "#2");
    assertThat(run(3)).containsExactly("#1", "#2", "#3");
    assertThat(run(1)).containsExactly("#1");
    assertThat(run(3)).containsExactly("#1", "#2", "#3");
    assertThat(far.count()).isEqualTo(3);
  }

  @ForkedTest
  void aLaterRunMayMakeItsCallsInAnotherOrder() {
    inRequest(request, () -> create(title) + create(key));
    assertThat(inRequest(request, () -> create(key) + create(title))).isEqualTo("#2#1");
  }

  @ForkedTest
  void aRunIsReplayedAlthoughAnEqualCallCameInBetween() {
    run(1);
    create(title);
    inRequest(unique(), () -> create(title));
    assertThat(run(1)).containsExactly("#1");
  }

  @ForkedTest
  void aLaterRunIsReplayedUpToTheCallInDoubt() {
    inRequest(request, () -> List.of(create(title), lose(() -> create(title))));
    try (Holdfire.Scope unused = Holdfire.request(request)) {
      assertThat(create(title)).isEqualTo("#1");
      refused(() -> create(title));
      refused(() -> create(title));
    }
  }

  @ForkedTest
  void aCallInDoubtIsHeldInsideAndOutsideItsRun() {
    inRequest(request, () -> List.of(lose(() -> create(title)), refused(() -> create(title))));
    refused(() -> create(title));
    refused(() -> inRequest(unique(), () -> create(title)));
  }

  @ForkedTest
  void openingARequestDoesNotEscapeACallInDoubt() {
    lose(() -> create(title));
    refused(() -> run(1));
  }

  @ForkedTest
  void failedAttemptsAreNotNumberedAsCalls() {
    inRequest(request, () -> List.of(reject(() -> create(title)), create(title)));
    assertThat(run(2)).containsExactly("#2", "#3");
  }

  @ForkedTest
  void aLaterRunRetriesWhatWasNotApplied() {
    reject(() -> run(1));
    assertThat(run(1)).containsExactly("#2");
    assertThat(run(1)).containsExactly("#2");
    assertOneInvocation(1, 2);
  }

  @ForkedTest
  void anOverlappingRunIsRefusedAndThenReplayed() {
    Running first = start(() -> run(1).get(0));
    try (Holdfire.Scope unused = Holdfire.request(request)) {
      refused(() -> create(title));
      first.finish();
      assertThat(create(title)).isEqualTo("#1");
    }
    assertThat(far.count()).isEqualTo(1);
  }

  @ForkedTest
  void anEarlierRunThatIsOvertakenGetsTheLaterRunsResult() {
    Gate between = new Gate(1);
    CompletableFuture<String> slow =
        onAnotherThread(
            () ->
                inRequest(
                    request,
                    () -> {
                      String first = create(title);
                      between.pass();
                      return first + create(title);
                    }));
    between.awaitArrivals();
    assertThat(run(2)).containsExactly("#1", "#2");
    between.open();
    assertThat(slow.join()).isEqualTo("#1#2");
    assertThat(far.count()).isEqualTo(2);
  }

  @ForkedTest
  void aNestedRequestCanBeRunAgainAloneOrWithItsParent() {
    Supplier<List<String>> parent = () -> List.of(run(1).get(0), run(1).get(0), create(key));
    assertThat(inRequest(key, parent)).containsExactly("#1", "#1", "#2");
    assertThat(inRequest(key, parent)).containsExactly("#1", "#1", "#2");
  }

  @ForkedTest
  void siblingRequestsEachMakeTheirOwnCall() {
    Supplier<String> parent =
        () -> inRequest(key + 1, () -> create(title)) + inRequest(key + 2, () -> create(title));
    assertThat(inRequest(request, parent)).isEqualTo("#1#2");
    assertThat(inRequest(request, parent)).isEqualTo("#1#2");
  }

  @ForkedTest
  void aParentRunAgainIsReplayedAlthoughItsSubtaskHasAFreshId() {
    Supplier<String> parent = () -> inRequest(unique(), () -> create(title));
    inRequest(request, parent);
    assertThat(inRequest(request, parent)).isEqualTo("#1");
  }

  @ForkedTest
  void readsRunAgainInEveryRun() {
    runs(() -> inRequest(request, () -> find(title)));
    runs(() -> inRequest(request, () -> find(title)));
  }

  @ForkedTest
  void aLaterRunGivesAnIdempotentWriteItsFirstKey() {
    lose(() -> inRequest(request, () -> upsert(title)));
    inRequest(request, () -> upsert(title));
    assertThat(inRequest(request, () -> upsert(title))).isEqualTo("#2");
    assertThat(seen).extracting(Seen::key).containsExactly(firstId(), firstId());
  }

  private List<String> run(int identicalCalls) {
    return inRequest(
        request, () -> Stream.generate(() -> create(title)).limit(identicalCalls).toList());
  }
}
