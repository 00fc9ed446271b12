package dev.holdfire.it.transaction;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.Incidental;
import dev.holdfire.Mutating;
import dev.holdfire.it.harness.Fork;
import dev.holdfire.it.harness.ForkedTest;
import dev.holdfire.it.harness.NeedsPostgres;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Tag;

@Tag("slow")
@NeedsPostgres
class LargeTransactionIT extends TransactionCase {
  @ForkedTest
  void aHundredThousandWritesAreUndoneAndThenCommitted() {
    AtomicInteger runs = new AtomicInteger();
    Runnable batch =
        () -> {
          for (int i = 0; i < 50_000; i++) {
            count(name + i, runs);
            count(name, runs);
          }
        };

    rolledBack(batch);
    inTransaction(batch);

    assertThat(runs).hasValue(200_000);
    assertThat(Fork.log()).doesNotContain("ERROR");
  }

  @Mutating(transactional = true)
  static void count(String unused, @Incidental AtomicInteger runs) {
    runs.incrementAndGet();
  }
}
