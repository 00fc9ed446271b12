package dev.holdfire.it.calls;

import static dev.holdfire.Outcome.APPLIED;
import static dev.holdfire.Outcome.PARTIAL;
import static dev.holdfire.it.harness.Fork.unique;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.Holdfire;
import dev.holdfire.IdempotencyKey;
import dev.holdfire.Incidental;
import dev.holdfire.Mutating;
import dev.holdfire.NotAppliedException;
import dev.holdfire.ReadOnly;
import dev.holdfire.RepeatBlockedException;
import dev.holdfire.WriteReport;
import dev.holdfire.it.harness.ForkedTest;
import java.util.function.Supplier;

class NestingIT extends TicketCase {
  @Mutating
  String workflow(String title, @Incidental Supplier<String> steps) {
    return steps.get();
  }

  @ReadOnly
  String lookUp(String title, @Incidental Supplier<String> steps) {
    return steps.get();
  }

  @Mutating
  String create(String title, int priority) {
    return create(title);
  }

  @Mutating
  String create(CharSequence title) {
    return create(title.toString());
  }

  @Mutating(name = "open_ticket")
  String openAtDesk(@IdempotencyKey String key, String title) {
    return openInBackend(key, title);
  }

  @Mutating(name = "open_ticket")
  String openInBackend(@IdempotencyKey String key, String title) {
    return send(title);
  }

  @Mutating
  String countDown(String title, int from) {
    return from == 0 ? send(title) : countDown(title, from - 1);
  }

  @ForkedTest(bothWays = true)
  void aNestedWriteInDoubtHoldsBothTools() {
    lose(() -> workflow(title, () -> create(title)));
    assertHeld(() -> workflow(title, () -> create(unique())));
    assertHeld(() -> create(title));
    runs(() -> workflow(unique(), () -> create(unique())));
  }

  @ForkedTest
  void eachToolSeesItsOwnInvocation() {
    workflow(title, () -> send("before") + create(title) + send("after"));
    assertThat(seen.get(1).id()).isNotEqualTo(firstId());
    assertThat(seen.get(2).id()).isEqualTo(firstId());
  }

  @ForkedTest
  void aRejectionAfterANestedWriteIsPartial() {
    Throwable error = rejectAfter(() -> create(title));
    refused(() -> workflow(title, () -> create(title)));
    assertThat(Holdfire.explain(error))
        .extracting(WriteReport::outcome)
        .containsExactly(PARTIAL, APPLIED);
  }

  @ForkedTest
  void aRejectionAfterASwallowedLossIsPartial() {
    rejectAfter(() -> lose(() -> create(title)));
    refused(() -> workflow(title, () -> create(unique())));
  }

  @ForkedTest
  void aRejectionAfterAWriteInsideANestedReadIsPartial() {
    rejectAfter(() -> lookUp(title, () -> create(title)));
    refused(() -> workflow(title, () -> create(title)));
  }

  @ForkedTest
  void aRejectionAfterReadsAndRejectedWritesIsNotApplied() {
    rejectAfter(
        () -> {
          find(title);
          reject(() -> create(title));
        });
    runs(() -> workflow(title, () -> create(title)));
  }

  @ForkedTest
  void aWriteInsideAReadIsStillGuarded() {
    assertWrite(title -> lookUp(title, () -> create(title)));
  }

  @ForkedTest
  void overloadsDoNotBlockEachOther() {
    assertWrite(title -> create(title, 1));
    assertWrite(title -> create((CharSequence) title));
  }

  @ForkedTest
  void anOverrideMayCallSuper() {
    assertWrite(new Audited()::post);
    assertWrite(new Audited()::postByName);
  }

  @ForkedTest
  void aDecoratorMayCallItsDelegate() {
    Board delegate = new Board();
    Board decorator =
        new Board() {
          @Override
          String post(String title) {
            return delegate.post(title);
          }
        };
    assertWrite(decorator::post);
  }

  @ForkedTest
  void aMethodOfTheSameNameNestedInsidePasses() {
    assertWrite(title -> openAtDesk(null, title));
  }

  @ForkedTest
  void methodsOfOneNameShareTheirKeysAndDoubts() {
    openAtDesk(key, title);
    assertThat(openInBackend(key, title)).isEqualTo("#1");
    lose(() -> openInBackend(null, title));
    refused(() -> openAtDesk(null, title));
  }

  @ForkedTest
  void aLoopAroundANestedMethodOfTheSameNameWritesOnce() {
    Board retrying =
        new Board() {
          @Override
          String postByName(String title) {
            lose(() -> super.postByName(title));
            return super.postByName(title);
          }
        };
    thrown(RepeatBlockedException.class, () -> retrying.postByName(title));
    assertThat(far.count()).isEqualTo(1);
  }

  @ForkedTest
  void aLossThatAMethodOfTheSameNameSwallowedIsStillHeld() {
    Board forgiving =
        new Board() {
          @Override
          String postByName(String title) {
            lose(() -> super.postByName(title));
            return "try later";
          }
        };
    forgiving.postByName(title);
    refused(() -> new Board().postByName(title));
  }

  @ForkedTest(bothWays = true)
  void theSameMethodReEnteredWithEqualArgumentsIsARepeat() {
    nextRun(() -> assertHeld(() -> create(title)));
    assertThat(create(title)).isEqualTo("#1");
  }

  @ForkedTest
  void recursionWithOtherArgumentsRuns() {
    assertWrite(title -> countDown(title, 50));
  }

  private Throwable rejectAfter(Runnable steps) {
    return thrown(
        NotAppliedException.class,
        () ->
            workflow(
                title,
                () -> {
                  steps.run();
                  throw new NotAppliedException();
                }));
  }

  private class Board {
    @Mutating
    String post(String title) {
      return send(title);
    }

    @Mutating(name = "post_by_name")
    String postByName(String title) {
      return send(title);
    }
  }

  private final class Audited extends Board {
    @Override
    String post(String title) {
      return "audited " + super.post(title);
    }

    @Override
    String postByName(String title) {
      return "audited " + super.postByName(title);
    }
  }
}
