package dev.holdfire.agent.identity;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class WalkMemoryTest {
  /** Its pool allows one walk to double its grant once. */
  private final WalkMemory memory = new WalkMemory(4 * WalkMemory.FREE);

  @Test
  void aWalkWaitsForTheOneThatHasTheTurnAndKeepsItsInterrupt() throws Exception {
    long turn = memory.extend(memory.extend(WalkMemory.FREE));
    CompletableFuture<Boolean> interrupted = new CompletableFuture<>();
    Thread other =
        new Thread(
            () -> {
              Thread.currentThread().interrupt();
              memory.giveBack(memory.extend(memory.extend(WalkMemory.FREE)));
              interrupted.complete(Thread.interrupted());
            });

    other.start();
    while (other.isAlive() && other.getState() != Thread.State.TIMED_WAITING) {
      Thread.onSpinWait();
    }
    assertThat(interrupted).isNotDone();
    memory.giveBack(turn);

    assertThat(interrupted.get()).isTrue();
  }

  @Test
  void aWalkDoesNotWaitForEverForOneThatWaitsForIt() throws Exception {
    long turn = memory.extend(memory.extend(WalkMemory.FREE));

    long other =
        CompletableFuture.supplyAsync(() -> memory.extend(memory.extend(WalkMemory.FREE))).get();

    assertThat(other).isEqualTo(turn).isGreaterThan(memory.limit);
  }
}
