package dev.holdfire.agent.engine;

import static dev.holdfire.agent.engine.Bench.SUCCEEDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.agent.CapturedLog;
import dev.holdfire.agent.engine.model.Decision;
import dev.holdfire.agent.engine.model.Tool;
import dev.holdfire.agent.engine.retry.RetryLoop;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A fault inside Holdfire never lets a write repeat in silence. */
class FaultTest {
  @RegisterExtension final CapturedLog log = new CapturedLog();
  private boolean broken;
  private int writes;
  private final Bench bench = Bench.withLedgerHook(method -> failIfBroken());
  private final Tool write = bench.tool(Tool.Kind.MUTATING).keyParameter(0).build();

  @Test
  void aWriteThatCannotBeRecordedIsRefusedAndReadsGoOn() {
    broken = true;

    assertThat(bench.call(write, () -> ++writes, "key")).isEqualTo(Decision.REFUSE_UNRECORDED);
    assertThat(bench.lastError).hasCauseInstanceOf(OutOfMemoryError.class);
    assertThat(bench.call(bench.tool(Tool.Kind.READ_ONLY).build(), SUCCEEDS))
        .isEqualTo(Decision.RUN_NEW);
    assertThat(writes).isZero();
    assertThat(log.text()).contains("could not be checked");

    broken = false;
    assertThat(bench.call(write, () -> ++writes, "key")).isEqualTo(Decision.RUN_NEW);
  }

  @Test
  void anOutcomeThatCannotBeRecordedHoldsRepeatsUntilItIs() {
    bench.call(write, () -> broken = true, "key");
    assertThat(bench.lastError).isNull();
    broken = false;

    assertThat(bench.call(write, () -> ++writes, "key")).isEqualTo(Decision.REFUSE_RUNNING);
    bench.engine.tidy();
    assertThat(bench.call(write, () -> ++writes, "key")).isEqualTo(Decision.REFUSE_APPLIED);
    assertThat(writes).isZero();
    assertThat(log.text()).contains("is not recorded yet");
  }

  @Test
  void aRetryIsStoppedEvenIfTheOutcomeIsNotRecorded() {
    RetryLoop retry = bench.engine.retry("library");
    retry.beginAttempt();
    bench.call(write, () -> broken = true, "key");
    retry.attemptEnded(new IllegalStateException("a later step"));

    assertThat(retry.mayRetry()).isFalse();
    retry.end();
  }

  private void failIfBroken() {
    if (broken) {
      throw new OutOfMemoryError("made up");
    }
  }
}
