package dev.holdfire.agent.engine;

import static dev.holdfire.agent.engine.Bench.SUCCEEDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.agent.config.LedgerLocation;
import dev.holdfire.agent.engine.frame.Frames;
import dev.holdfire.agent.engine.model.Decision;
import dev.holdfire.agent.engine.model.Tool;
import dev.holdfire.agent.engine.turn.Turn;
import dev.holdfire.agent.ledger.Ledger;
import dev.holdfire.agent.ledger.TestClock;
import dev.holdfire.agent.ledger.sql.SqlLedger;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Two engines on one SQLite file, where the second meets what the first has left. */
class TwoProcessesTest {
  private final List<Ledger> ledgers = new ArrayList<>();
  private Bench first;
  private Bench second;
  private Tool write;

  @BeforeEach
  void open(@TempDir Path folder) {
    LedgerLocation file = LedgerLocation.parse("sqlite:" + folder.resolve("ledger.db"));
    first = benchOn(file);
    second = benchOn(file);
    write = first.tool(Tool.Kind.MUTATING).build();
  }

  @AfterEach
  void close() {
    ledgers.forEach(Ledger::close);
  }

  @Test
  void aModelsRewordingIsRefusedWithTheStoredResult() {
    askInTask(first, SUCCEEDS, "Hello");

    assertThat(askInTask(second, SUCCEEDS, "Hi")).isEqualTo(Decision.REFUSE_MISMATCH);
    assertThat(second.lastError).hasMessageContaining("\"done\"");
  }

  @Test
  void aKeyThatOnlyTheOtherProcessHasSeenIsNoRewording() {
    write = first.tool(Tool.Kind.MUTATING).keyParameter(0).build();
    askInTask(first, SUCCEEDS, "key");

    assertThat(askInTask(second, SUCCEEDS, "key")).isEqualTo(Decision.REPLAY);
  }

  @Test
  void aRewordingIsRefusedWhileTheFirstCallRuns() {
    askInTask(first, () -> Frames.call(null, () -> askInTask(second, SUCCEEDS, "Hi")), "Hello");

    assertThat(second.last().decision()).isEqualTo(Decision.REFUSE_MISMATCH);
    assertThat(second.lastError).hasMessageContaining(first.last().id().toString());
  }

  @Test
  void theSuccessOfAFailedTurnIsReplayedOnce() {
    Turn failing = first.engine.agents().turn("chat");
    first.ask(failing.response(null), write, SUCCEEDS, "a");
    failing.failed();
    Turn next = second.engine.agents().turn("chat");

    assertThat(second.ask(next.response(null), write, SUCCEEDS, "a")).isEqualTo(Decision.REPLAY);
    assertThat(second.ask(next.response(null), write, SUCCEEDS, "a")).isEqualTo(Decision.RUN_NEW);
  }

  @Test
  void aRepeatWaitsForTheOtherProcess() throws Exception {
    FutureTask<Decision> repeat = new FutureTask<>(() -> second.call(write, SUCCEEDS, "a"));
    Thread waiter = new Thread(repeat);
    Supplier<Object> slow =
        () -> {
          WaitTest.runUntilWaiting(waiter);
          return "done";
        };
    first.call(write, slow, "a");

    assertThat(repeat.get()).isEqualTo(Decision.REPLAY);
  }

  private Decision askInTask(Bench bench, Supplier<Object> body, String text) {
    Runnable close = bench.engine.request("task");
    try {
      return bench.ask(bench.engine.agents().turnWithin(null).response(null), write, body, text);
    } finally {
      close.run();
    }
  }

  private Bench benchOn(LedgerLocation file) {
    Ledger ledger =
        SqlLedger.forAgent(file, Duration.ofMinutes(5), Duration.ZERO, 1_000_000, new TestClock());
    ledgers.add(ledger);
    return new Bench("wait=20s", memory -> ledger);
  }
}
