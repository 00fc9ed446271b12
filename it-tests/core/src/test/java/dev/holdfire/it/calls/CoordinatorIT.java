package dev.holdfire.it.calls;

import static dev.holdfire.it.harness.Fork.guarded;
import static dev.holdfire.it.harness.Fork.unique;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.it.harness.ForkedTest;
import java.util.concurrent.CompletionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;

/** A coordinator gives up on a slow worker and hands the subtask to another thread. */
class CoordinatorIT extends TicketCase {
  @ForkedTest(bothWays = true)
  void aSubtaskReissuedBeforeAndAfterItFinishesWritesOnce() {
    Running slow = timeOut(() -> create(title));
    assertHeld(() -> create(title));
    slow.finish();
    assertHeld(() -> create(title));

    assertThat(far.count()).isEqualTo(guarded() ? 1 : 3);
    runs(() -> reissue(() -> create(unique())));
  }

  @ForkedTest(bothWays = true)
  void aSubtaskThatFinishedUnnoticedIsReplayedUnderItsRequestId() {
    Supplier<String> subtask =
        () -> inRequest(key, () -> create(title) + create(title + " follow-up"));
    timeOut(subtask).finish();

    assertThat(reissue(subtask)).isEqualTo(guarded() ? "#1#2" : "#3#4");
    assertThat(far.count()).isEqualTo(guarded() ? 2 : 4);
  }

  @ForkedTest(bothWays = true)
  void aWorkerInterruptedInsideItsWriteIsNotRepeated() throws InterruptedException {
    Gate gate = new Gate(1);
    nextRun(gate::pass);
    FutureTask<String> subtask = new FutureTask<>(() -> create(title));
    Thread worker = new Thread(subtask);
    worker.start();
    gate.awaitArrivals();
    subtask.cancel(true);
    worker.join();

    assertHeld(() -> create(title));
  }

  @ForkedTest(bothWays = true)
  void aCoordinatorAndAWorkerThatBothRetrySendOneEmail() {
    far.losingEveryAnswer();
    Supplier<String> worker = () -> twice(() -> create(title));
    thrown(CompletionException.class, () -> twice(() -> reissue(worker)));
    assertThat(far.count()).isEqualTo(guarded() ? 1 : 4);
  }

  private Running timeOut(Supplier<String> subtask) {
    Running slow = start(subtask);
    thrown(TimeoutException.class, () -> slow.result().get(1, MILLISECONDS));
    return slow;
  }

  private static String reissue(Supplier<String> subtask) {
    return onAnotherThread(subtask).join();
  }

  private static String twice(Supplier<String> call) {
    try {
      return call.get();
    } catch (RuntimeException first) {
      return call.get();
    }
  }
}
