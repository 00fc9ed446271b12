package dev.holdfire.agent.engine;

import static dev.holdfire.agent.engine.Bench.SUCCEEDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.agent.CapturedLog;
import dev.holdfire.agent.engine.model.Decision;
import dev.holdfire.agent.engine.model.Tool;
import dev.holdfire.agent.engine.transaction.Transactions;
import dev.holdfire.agent.ledger.LedgerException;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What a real database cannot be made to show. */
class TransactionTest {
  @RegisterExtension final CapturedLog log = new CapturedLog();
  private volatile Supplier<RuntimeException> fault;
  private final Bench bench = Bench.withLedgerHook(method -> throwAnyFault());
  private final Transactions transactions = bench.engine.transactions();
  private final Tool write = bench.tool(Tool.Kind.MUTATING).keyParameter(0).build();
  private final Object handle = new Object();

  @Test
  void aSpanEndsOnlyWithItsTransaction() {
    begin("a");
    assertThat(bench.attempts).hasSize(1);

    commit();

    assertThat(bench.attempts).hasSize(2);
  }

  @Test
  void aCommitThatTheLedgerMissesIsRecordedLater() {
    begin("a", "b");

    fault = () -> new LedgerException("it is down");
    commit();
    fault = null;

    assertThat(bench.call(write, SUCCEEDS, "a")).isEqualTo(Decision.REPLAY);
    assertThat(bench.call(write, SUCCEEDS, "b")).isEqualTo(Decision.REPLAY);
    assertThat(log.text()).containsOnlyOnce("not recorded yet: it is down");
  }

  @Test
  void anyOtherFaultLeavesTheWriteInDoubtAndTheCommitAlone() {
    begin("a");

    fault = IllegalStateException::new;
    commit();
    fault = null;

    assertThat(bench.call(write, SUCCEEDS, "a")).isEqualTo(Decision.REFUSE_IN_DOUBT);
  }

  /** One call comes first, since the bench reports the last one that has ended. */
  private void begin(String... keys) {
    bench.call(write, SUCCEEDS, "outside");
    transactions.began(handle, this, null, false);
    for (String key : keys) {
      bench.call(write, SUCCEEDS, key);
    }
  }

  private void commit() {
    transactions.begunWith(handle).committed();
    transactions.released(handle);
  }

  private void throwAnyFault() {
    Supplier<RuntimeException> now = fault;
    if (now != null) {
      throw now.get();
    }
  }
}
