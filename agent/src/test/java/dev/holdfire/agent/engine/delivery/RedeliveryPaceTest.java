package dev.holdfire.agent.engine.delivery;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.holdfire.agent.identity.Digest;
import dev.holdfire.agent.ledger.TestClock;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class RedeliveryPaceTest {
  private static final Digest WRITE = Digest.of("write");

  private final TestClock clock = new TestClock();
  private final RedeliveryPace pace = new RedeliveryPace(clock);

  @Test
  void aRefusedWriteGoesRoundOnceASecond() {
    assertThat(pace.pauseAfterRefusalOf(WRITE)).isZero();

    clock.advance(Duration.ofMillis(300));
    assertThat(pace.pauseAfterRefusalOf(WRITE))
        .isCloseTo(Duration.ofMillis(700).toNanos(), within(10L));

    clock.advance(Duration.ofMillis(700));
    assertThat(pace.pauseAfterRefusalOf(WRITE))
        .isCloseTo(Duration.ofSeconds(1).toNanos(), within(10L));
  }

  @Test
  void aBusyListenerAndAnotherWriteDoNotWait() {
    pace.pauseAfterRefusalOf(WRITE);
    assertThat(pace.pauseAfterRefusalOf(Digest.of("another"))).isZero();

    clock.advance(Duration.ofSeconds(1));
    assertThat(pace.pauseAfterRefusalOf(WRITE)).isZero();
  }
}
