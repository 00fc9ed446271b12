package dev.holdfire.it.calls;

import static dev.holdfire.Outcome.APPLIED;
import static dev.holdfire.Outcome.NOT_APPLIED;
import static dev.holdfire.it.harness.Fork.unique;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.Holdfire;
import dev.holdfire.Mutating;
import dev.holdfire.Outcome;
import dev.holdfire.it.harness.ForkedTest;
import java.util.List;
import java.util.function.Supplier;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

class ResolveIT extends TicketCase {
  @Mutating
  String escalate(String title) {
    return create(title);
  }

  @ForkedTest
  void afterNotAppliedTheRepeatRunsHoweverOftenItWasRefused() {
    lose(() -> create(title));
    for (int i = 0; i < 4; i++) {
      refused(() -> create(title));
    }
    assertThat(Holdfire.resolve(firstId(), NOT_APPLIED)).isTrue();
    runs(() -> create(title));
    assertOneInvocation(1, 6);
  }

  @ForkedTest
  void aRepeatThatIsLostAgainIsHeldAgain() {
    loseAndResolve(() -> create(title), NOT_APPLIED);
    lose(() -> create(title));
    refused(() -> create(title));
  }

  @ForkedTest
  void afterAppliedARepeatIsANewCall() {
    loseAndResolve(() -> create(title), APPLIED);
    runs(() -> create(title));
    assertThat(seen).extracting(Seen::id).doesNotHaveDuplicates();
  }

  @ForkedTest
  void afterAppliedARepeatThatWouldBeReplayedIsRefused() {
    loseAndResolve(() -> createOnce(key, title), APPLIED);
    refused(() -> createOnce(key, title));
    loseAndResolve(() -> inRequest(key, () -> create(title)), APPLIED);
    refused(() -> inRequest(key, () -> create(title)));
  }

  @ForkedTest
  void aWriteInARequestOrScopeIsResolvedFromOutside() {
    Supplier<String> call = () -> inScope("acme", () -> inRequest(key, () -> create(title)));
    loseAndResolve(call::get, NOT_APPLIED);
    assertThat(List.of(call.get(), call.get())).containsExactly("#2", "#2");
  }

  @ForkedTest
  void writesInDoubtNestedInsideAreSettledToo() {
    loseAndResolve(() -> escalate(title), NOT_APPLIED);
    runs(() -> escalate(title));
  }

  @ForkedTest
  void otherWritesInDoubtStayHeld() {
    lose(() -> create(key));
    loseAndResolve(() -> create(title), NOT_APPLIED);
    refused(() -> create(key));
  }

  @ForkedTest
  void aRunningOrSettledWriteCannotBeResolved() {
    Running first = start(() -> createOnce(key, title));
    assertThat(Holdfire.resolve(firstId(), NOT_APPLIED)).isFalse();
    refused(() -> createOnce(key, title));
    first.finish();
    assertThat(Holdfire.resolve(firstId(), NOT_APPLIED)).isFalse();
    assertThat(createOnce(key, title)).isEqualTo("#1");
  }

  @ForkedTest
  void anOldIdDoesNotSettleALaterIdenticalCall() {
    loseAndResolve(() -> create(title), APPLIED);
    lose(() -> create(title));
    assertThat(Holdfire.resolve(firstId(), NOT_APPLIED)).isFalse();
    refused(() -> create(title));
  }

  @ForkedTest(bothWays = true)
  void anUnknownIdChangesNothing() {
    for (String id : List.of(unique(), "", "not an id")) {
      assertThat(Holdfire.resolve(id, NOT_APPLIED)).isFalse();
    }
  }

  private void loseAndResolve(ThrowingCallable call, Outcome outcome) {
    assertThat(Holdfire.resolve(Holdfire.explain(lose(call)).get(0).id(), outcome)).isTrue();
  }
}
