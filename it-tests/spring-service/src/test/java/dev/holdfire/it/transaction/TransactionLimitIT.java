package dev.holdfire.it.transaction;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.holdfire.IdempotencyKey;
import dev.holdfire.LedgerUnavailableException;
import dev.holdfire.Mutating;
import dev.holdfire.it.harness.Jdk;
import dev.holdfire.it.harness.Jvm;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.support.AbstractPlatformTransactionManager;
import org.springframework.transaction.support.DefaultTransactionStatus;
import org.springframework.transaction.support.TransactionTemplate;

@Tag("slow")
class TransactionLimitIT {
  @Test
  void aTransactionHoldsAWriteForEach3000BytesOfHeapAndTakesNoRoomFromKeys() throws Exception {
    Jvm.Result run =
        Jvm.on(Jdk.current())
            .withAgent()
            .options("-Xmx128m", "-XX:+ExitOnOutOfMemoryError")
            .run(Import.class);

    assertThat(run.exitCode()).as("%s%n%s", run.out(), run.err()).isZero();
  }

  static final class Import extends AbstractPlatformTransactionManager {
    private static long writes;

    public static void main(String[] arguments) {
      long limit = Runtime.getRuntime().maxMemory() / 3_000;
      charge("order 1");

      new TransactionTemplate(new Import())
          .executeWithoutResult(
              status -> {
                for (long row = 0; row < limit; row++) {
                  save(row);
                }
                assertThatThrownBy(() -> save(limit))
                    .isInstanceOf(LedgerUnavailableException.class)
                    .hasMessageContaining("smaller batches");
              });

      assertThat(charge("order 1")).isEqualTo("receipt 1");
      save(limit);
      assertThat(writes).isEqualTo(2 + limit);
    }

    @Mutating
    static String charge(@IdempotencyKey String order) {
      return "receipt " + ++writes;
    }

    @Mutating
    static void save(long row) {
      writes++;
    }

    @Override
    protected Object doGetTransaction() {
      return this;
    }

    @Override
    protected void doBegin(Object transaction, TransactionDefinition definition) {}

    @Override
    protected void doCommit(DefaultTransactionStatus status) {}

    @Override
    protected void doRollback(DefaultTransactionStatus status) {}
  }
}
