package dev.holdfire.agent.ledger.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.holdfire.agent.config.LedgerLocation;
import dev.holdfire.agent.ledger.LedgerException;
import dev.holdfire.agent.ledger.TestClock;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BreakerTest {
  private final TestClock clock = new TestClock();
  private final AtomicInteger probes = new AtomicInteger();
  private Database breaker;

  @BeforeEach
  void open(@TempDir Path folder) {
    LedgerLocation location = LedgerLocation.parse("sqlite:" + folder.resolve("ledger.db"));
    breaker = new Breaker(Database.at(location, true), clock, probes::incrementAndGet);
  }

  @AfterEach
  void close() {
    breaker.close();
  }

  @Test
  void afterAWaitInVainCallersAreRefusedUntriedUntilTheProbeGetsThrough() {
    failAfter(() -> clock.advance(Duration.ofSeconds(6)));

    assertThat(probes).hasValue(1);
    assertThatThrownBy(this::write)
        .isInstanceOfSatisfying(
            LedgerException.class, it -> assertThat(it.mayHaveBeenStored()).isFalse())
        .hasMessageContaining("silence");
    assertThatThrownBy(() -> breaker.read(session -> true)).hasMessageContaining("silence");

    breaker.writeAside(session -> true);

    assertThat(write()).isTrue();
  }

  @Test
  void aQuickFailureStopsNobody() {
    failAfter(() -> {});

    assertThat(write()).isTrue();
  }

  @Test
  void norDoesOneCallerWhoWasStuckWhileOthersWrote() {
    failAfter(
        () -> {
          write();
          clock.advance(Duration.ofSeconds(6));
        });

    assertThat(write()).isTrue();
  }

  private boolean write() {
    return breaker.write(session -> true);
  }

  private void failAfter(Runnable meanwhile) {
    Database.Work<Boolean> failing =
        session -> {
          meanwhile.run();
          throw new SQLException("silence");
        };
    assertThatThrownBy(() -> breaker.read(failing)).hasMessageContaining("silence");
  }
}
