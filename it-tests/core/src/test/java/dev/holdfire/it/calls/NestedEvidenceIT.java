package dev.holdfire.it.calls;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.Mutating;
import dev.holdfire.ReadOnly;
import dev.holdfire.it.harness.FarSide;
import dev.holdfire.it.harness.Fork;
import dev.holdfire.it.harness.ForkedTest;
import java.io.UncheckedIOException;

/** What the tools inside a write prove about it. */
class NestedEvidenceIT extends ToolCase {
  private final FarSide directory = new FarSide();

  @ReadOnly
  String lookUp(String user) {
    return directory.send(user);
  }

  @Mutating
  String invite(String user) {
    return lookUp(user) + far.send(user);
  }

  @Mutating
  String inviteAnyway(String user) {
    try {
      lookUp(user);
    } catch (UncheckedIOException unknownUser) {
      // The invitation goes out without a name.
    }
    return far.send(user);
  }

  @Mutating
  String onboard(String user) {
    return invite(user);
  }

  @Mutating
  String inviteTwo(String user) {
    return far.send(user) + inviteAnyway(user) + lookUp("friend of " + user);
  }

  @Mutating
  String validate(String user) {
    throw new IllegalArgumentException("no such user");
  }

  @ForkedTest(bothWays = true)
  void aLookUpThatFailedBeforeTheWriteHoldsNothing() {
    directory.losingAnswers(2);
    thrown(UncheckedIOException.class, () -> invite(title));
    thrown(UncheckedIOException.class, () -> onboard(title));

    runs(() -> onboard(title));
  }

  @ForkedTest(bothWays = true)
  void aLookUpWhoseFailureWasHandledProvesNothing() {
    directory.losingAnswers(1);
    lose(() -> inviteAnyway(title));

    assertHeld(() -> inviteAnyway(title));
  }

  @ForkedTest(bothWays = true)
  void aLookUpThatFailedAfterANestedWriteLeavesTheCallInDoubt() {
    directory.losingAnswers(2);
    thrown(UncheckedIOException.class, () -> inviteTwo(title));

    assertHeld(() -> inviteTwo(title), "left_a_trace");
  }

  @ForkedTest(settings = "tool.invite.evidence=off,tool.validate.evidence=complete")
  void eachToolHasItsOwnKindOfEvidence() {
    directory.losingAnswers(1);
    thrown(UncheckedIOException.class, () -> invite(title));
    refused(() -> invite(title));

    thrown(IllegalArgumentException.class, () -> validate(title));
    thrown(IllegalArgumentException.class, () -> validate(title));
  }

  @ForkedTest
  void aToolThatOnlyTouchedTheHeapStaysInDoubt() {
    thrown(IllegalArgumentException.class, () -> validate(title));

    assertThat(refused(() -> validate(title)))
        .hasMessageContaining("nothing_seen")
        .hasMessageNotContaining("lost");
  }

  private void assertHeld(Runnable repeat, String reason) {
    if (Fork.guarded()) {
      assertThat(refused(repeat::run)).hasMessageContaining(reason);
    } else {
      repeat.run();
      assertThat(far.count()).isEqualTo(4);
    }
  }
}
