package dev.holdfire.it.bounds;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.Holdfire;
import dev.holdfire.Mutating;
import dev.holdfire.Outcome;
import dev.holdfire.WriteReport;
import dev.holdfire.it.calls.ToolCase;
import dev.holdfire.it.harness.ForkedTest;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.stream.IntStream;

/** Calls whose cost must not grow with what surrounds them. */
class AwkwardCallsIT extends ToolCase {
  private static final int DEPTH = 1_500;

  @Mutating
  void deleteTree(String root, int depth) {
    if (depth == 0) {
      far.send(root);
    } else {
      deleteTree(root, depth - 1);
    }
  }

  @Mutating
  void sendOn(String title, Executor pool) {
    pool.execute(() -> far.send(title));
  }

  @ForkedTest
  void aDeepRecursionIsHeldAtEveryLevelAndResolvedAsOne() {
    lose(() -> deleteTree(title, DEPTH));
    refused(() -> deleteTree(title, DEPTH / 2));
    String outermost = refused(() -> deleteTree(title, DEPTH)).invocationId();

    assertThat(Holdfire.resolve(outermost, Outcome.NOT_APPLIED)).isTrue();
    runs(() -> deleteTree(title, DEPTH));
  }

  @ForkedTest
  void aBusyPoolAmongTheArgumentsIsHeldWithoutBeingMeasured() {
    Executor pool = new BusyPool(IntStream.range(0, 100_000).boxed().toList());

    Throwable error = lose(() -> sendOn(title, pool));

    assertThat(Holdfire.explain(error))
        .map(WriteReport::arguments)
        .containsExactly(List.of(title, pool));
  }

  private static final class BusyPool implements Executor {
    @SuppressWarnings("UnusedVariable") // More than arguments may hold, if it were measured.
    private final List<Integer> backlog;

    BusyPool(List<Integer> backlog) {
      this.backlog = backlog;
    }

    @Override
    public void execute(Runnable task) {
      task.run();
    }
  }
}
