package dev.holdfire.agent.engine;

import static dev.holdfire.agent.engine.Bench.LOSES_ANSWER;
import static dev.holdfire.agent.engine.Bench.SUCCEEDS;
import static dev.holdfire.agent.engine.model.Decision.REFUSE_IN_DOUBT;
import static dev.holdfire.agent.engine.model.Decision.REFUSE_RUNNING;
import static dev.holdfire.agent.engine.model.Decision.REPLAY;
import static dev.holdfire.agent.engine.model.Decision.RUN_NEW;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.agent.engine.frame.Frames;
import dev.holdfire.agent.engine.model.Attempt;
import dev.holdfire.agent.engine.model.Decision;
import dev.holdfire.agent.engine.model.Tool;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

/** A repeat arrives on another thread while the first call runs. */
class WaitTest {
  private final Bench bench = new Bench("wait=20s");
  private final Tool write = bench.tool(Tool.Kind.MUTATING).build();
  private Thread repeat;

  @Test
  void theRepeatGetsTheResultAndTheNextCallRuns() throws Exception {
    assertThat(repeatWhile(SUCCEEDS, this::call)).containsExactlyInAnyOrder(RUN_NEW, REPLAY);
    assertThat(call()).isEqualTo(RUN_NEW);
  }

  @Test
  void itGetsTheResultOfACallInARequest() throws Exception {
    Runnable close = bench.engine.request("task");
    try {
      assertThat(repeatWhile(SUCCEEDS, () -> Frames.call(null, this::call)))
          .containsExactlyInAnyOrder(RUN_NEW, REPLAY);
    } finally {
      close.run();
    }
  }

  @Test
  void itIsRefusedAfterALostAnswer() throws Exception {
    assertThat(repeatWhile(LOSES_ANSWER, this::call))
        .containsExactlyInAnyOrder(RUN_NEW, REFUSE_IN_DOUBT);
  }

  @Test
  void theWriteOfAnotherMessageRunsAfterwards() throws Exception {
    Supplier<Decision> delivered =
        () -> {
          bench.engine.delivery("another message");
          return call();
        };

    assertThat(repeatWhile(SUCCEEDS, delivered)).containsExactlyInAnyOrder(RUN_NEW, RUN_NEW);
  }

  @Test
  void itIsRefusedWhenTheTimeIsUp() throws Exception {
    Supplier<Object> outlasts =
        () -> {
          bench.clock.advance(Duration.ofSeconds(21));
          while (repeat.isAlive()) {
            Thread.onSpinWait();
          }
          return "done";
        };

    assertThat(repeatWhile(outlasts, this::call))
        .containsExactlyInAnyOrder(REFUSE_RUNNING, RUN_NEW);
  }

  @Test
  void aCallNeverWaitsForOneAroundIt() {
    bench.call(write, this::call, "a");

    assertThat(bench.attempts.get(0).decision()).isEqualTo(REFUSE_RUNNING);
  }

  /** Starts the thread, and returns once it waits for a running call or has ended. */
  static void runUntilWaiting(Thread thread) {
    thread.start();
    while (thread.isAlive() && !isWaiting(thread)) {
      Thread.onSpinWait();
    }
  }

  private static boolean isWaiting(Thread thread) {
    Object blocker = LockSupport.getBlocker(thread);
    return blocker != null && blocker.getClass().getSimpleName().equals("Waiting");
  }

  private Decision call() {
    return bench.call(write, SUCCEEDS, "a");
  }

  private List<Decision> repeatWhile(Supplier<Object> rest, Supplier<Decision> again)
      throws InterruptedException {
    repeat = new Thread(new FutureTask<>(again::get));
    bench.call(
        write,
        () -> {
          runUntilWaiting(repeat);
          return rest.get();
        },
        "a");
    repeat.join();
    return bench.attempts.stream().map(Attempt::decision).toList();
  }
}
