package dev.holdfire.agent.ledger.sql;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class WaitingRoomTest {
  private static final long LOOK = Duration.ofMillis(250).toNanos();
  private static final long SLOW = Duration.ofSeconds(1).toNanos();
  private static final int CALLERS = 50;

  private final WaitingRoom room = new WaitingRoom();
  private long now;
  private final List<WaitingRoom.Wait> callers =
      Stream.generate(() -> room.enter(now)).limit(CALLERS).toList();

  @Test
  void anyNumberWaitForAStoreThatIsBusyButPrompt() {
    assertThat(stayingAfter(20, () -> room.workTook(1))).isEqualTo(CALLERS);
  }

  @Test
  void anyNumberWaitForTheDriverToLoad() {
    assertThat(stayingAfter(20, () -> {})).isEqualTo(CALLERS);
  }

  @Test
  void afterTwoSecondsOnlyEightWaitForASlowStoreUntilItIsPromptAgain() {
    assertThat(stayingAfter(8, () -> room.workTook(SLOW))).isEqualTo(CALLERS);
    assertThat(stayingAfter(1, () -> {})).isEqualTo(8);
    assertThat(room.enter(now).mayGoOn(now)).isFalse();

    room.workTook(1);

    assertThat(room.enter(now).mayGoOn(now)).isTrue();
  }

  @Test
  void aSlowSpellIsForgottenOnceNobodyWaits() {
    stayingAfter(9, () -> room.workTook(SLOW));
    callers.forEach(WaitingRoom.Wait::close);

    assertThat(Stream.generate(() -> room.enter(now)).limit(CALLERS))
        .allMatch(wait -> wait.mayGoOn(now));
  }

  @Test
  void aPauseOfThisProcessIsNotHeldAgainstTheStore() {
    room.workTook(SLOW);
    now += 10 * SLOW;

    assertThat(stayingAfter(1, () -> {})).isEqualTo(CALLERS);
  }

  private long stayingAfter(int looks, Runnable betweenLooks) {
    long staying = 0;
    for (int i = 0; i < looks; i++) {
      betweenLooks.run();
      now += LOOK;
      staying = callers.stream().filter(wait -> wait.mayGoOn(now)).count();
    }
    return staying;
  }
}
