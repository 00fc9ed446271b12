package dev.holdfire.it.calls;

import static dev.holdfire.it.harness.Fork.unique;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.holdfire.NotAppliedException;
import dev.holdfire.it.harness.ForkedTest;
import dev.holdfire.it.harness.Waits;
import java.util.List;
import java.util.UUID;

class DecisionIT extends TicketCase {
  private static final String SHORT_WINDOW = "window=1ms";

  @ForkedTest
  void aRepeatAfterSuccessIsANewInvocation() {
    assertThat(List.of(create(title), create(title))).containsExactly("#1", "#2");
    assertThat(seen).extracting(Seen::id).doesNotHaveDuplicates();
    assertThat(seen).extracting(Seen::attempt).containsOnly(1);
  }

  @ForkedTest
  void anIdIsATimeOrderedUuidAndTheKeyOfACallWithoutOne() {
    create(title);
    assertThat(UUID.fromString(firstId()).version()).isEqualTo(7);
    assertThat(seen.get(0).key()).isEqualTo(firstId());
  }

  @ForkedTest(bothWays = true)
  void aTwinOfARunningCallIsRefusedWithoutWaiting() {
    Running first = start(() -> create(title));
    assertHeld(() -> create(title));
    runs(() -> create(unique()));
    assertThat(first.finish()).isEqualTo("#1");
  }

  @ForkedTest
  void aCallInDoubtIsRefusedOnEveryThreadHoweverOftenItIsTried() {
    lose(() -> create(title));
    for (int i = 0; i < 10; i++) {
      assertThat(refused(() -> create(title)).invocationId()).isEqualTo(firstId());
    }
    assertThat(onAnotherThread(() -> refused(() -> create(title))).join().invocationId())
        .isEqualTo(firstId());
  }

  @ForkedTest
  void aCallInDoubtIsHeldAlthoughAnEarlierOneSucceeded() {
    create(title);
    lose(() -> create(title));
    assertThat(refused(() -> create(title)).invocationId()).isEqualTo(seen.get(1).id());
  }

  @ForkedTest
  void aCallThatWasNotAppliedRunsAsTheNextAttempt() {
    reject(() -> create(title));
    lose(() -> create(title));
    refused(() -> create(title));
    assertOneInvocation(1, 2);
  }

  @ForkedTest
  void aSuccessWhoseTwinWasRefusedIsNotRepeated() {
    Running first = start(() -> create(title));
    refused(() -> create(title));
    first.finish();

    assertThat(refused(() -> create(title))).hasMessageContaining("already");
    refused(() -> create(title));
    runs(() -> create(unique()));
  }

  @ForkedTest
  void aKeyedSuccessWhoseTwinWasRefusedIsReplayed() {
    Running first = start(() -> createOnce(key, title));
    refused(() -> createOnce(key, title));
    first.finish();
    assertThat(createOnce(key, title)).isEqualTo("#1");
  }

  @ForkedTest
  void aRejectionWhoseTwinWasRefusedRunsAgain() {
    Running first =
        start(
            () -> create(title),
            () -> {
              throw new NotAppliedException();
            });
    refused(() -> create(title));
    assertThatThrownBy(first::finish).hasCauseInstanceOf(NotAppliedException.class);
    runs(() -> create(title));
    assertOneInvocation(1, 3);
  }

  @ForkedTest(settings = SHORT_WINDOW)
  void aCallInDoubtRunsAsANewInvocationOnceItsWindowHasPassed() {
    lose(() -> create(title));
    Waits.until(() -> catchThrowable(() -> create(title)) == null);
    assertThat(seen).extracting(Seen::id).hasSize(2).doesNotHaveDuplicates();
  }

  @ForkedTest(settings = SHORT_WINDOW)
  void runningCallsKeysAndRequestsOutliveTheWindow() {
    String slow = unique();
    String requested = unique();
    Running running = start(() -> create(slow));
    lose(() -> createOnce(key, title));
    lose(() -> inRequest(key, () -> create(requested)));
    lose(() -> create(title));
    Waits.until(() -> catchThrowable(() -> create(title)) == null);

    refused(() -> create(slow));
    refused(() -> createOnce(key, title));
    refused(() -> inRequest(key, () -> create(requested)));
    assertThat(running.finish()).isEqualTo("#1");
  }
}
