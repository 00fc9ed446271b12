package dev.holdfire.agent.ledger.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.holdfire.agent.heap.Budget;
import dev.holdfire.agent.identity.Digest;
import dev.holdfire.agent.ledger.Ledger;
import dev.holdfire.agent.ledger.LedgerConformance;
import dev.holdfire.agent.ledger.LedgerException;
import dev.holdfire.agent.ledger.Records.State;
import java.time.Duration;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class MemoryConformanceTest extends LedgerConformance {
  private final Budget budget = new Budget(10_000_000);
  private final Ledger ledger = new MemoryLedger(budget, Duration.ofDays(30), clock);

  @Override
  protected Ledger ledger() {
    return ledger;
  }

  @Test
  void anExpiredDoubtGoesWhenItsTimeIsUpAndGivesItsBytesBack() {
    UUID id = lost(own, 0);
    clock.advance(Duration.ofDays(30));
    ledger.prune();
    assertThat(record(id).state()).isEqualTo(State.EXPIRED);
    long withRecord = budget.used();

    clock.advance(Duration.ofHours(1));
    ledger.prune();

    assertThat(record(id)).isNull();
    assertThat(budget.used()).isLessThan(withRecord);
  }

  @Test
  void expiredDoubtsKeepTheNewestAndYieldTheirRoomToWhatHoldsRepeats() {
    UUID oldest = lost(own, 2 * HOUR);
    UUID newest = oldest;
    for (int i = 0; i < 10_000; i++) {
      newest = lost(own, 2 * HOUR);
    }
    assertThat(record(oldest)).isNull();
    assertThat(ledger.records().countExpired()).isBetween(3_000L, 5_000L);

    budget.charge(budget.left());

    assertThat(ledger.records().countExpired()).isBetween(200L, 300L);
    assertThat(record(newest)).isNotNull();
  }

  @Test
  void aLedgerThatIsFullOfDoubtsIsNotAvailable() {
    assertThatThrownBy(() -> IntStream.range(0, 100_000).forEach(i -> lost(Digest.of(i), 0)))
        .isInstanceOf(LedgerException.class);
    assertThat(ledger.isAvailable()).isFalse();

    clock.advance(Duration.ofHours(2));
    ledger.prune();

    assertThat(ledger.isAvailable()).isTrue();
  }
}
