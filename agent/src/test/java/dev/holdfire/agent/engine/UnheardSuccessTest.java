package dev.holdfire.agent.engine;

import static dev.holdfire.agent.engine.Bench.SUCCEEDS;
import static dev.holdfire.agent.engine.model.Decision.REPLAY;
import static dev.holdfire.agent.engine.model.Decision.RUN_AGAIN;
import static dev.holdfire.agent.engine.model.Decision.RUN_NEW;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.agent.config.Dedupe;
import dev.holdfire.agent.engine.frame.Frames;
import dev.holdfire.agent.engine.model.Attempt;
import dev.holdfire.agent.engine.model.Decision;
import dev.holdfire.agent.engine.model.Tool;
import dev.holdfire.agent.engine.transaction.OpenTransaction;
import dev.holdfire.agent.engine.turn.ToolDispatch;
import dev.holdfire.agent.engine.turn.Turn;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A write succeeds, and its turn fails or its MCP request is cancelled. */
class UnheardSuccessTest {
  private final AtomicReference<Runnable> beforeNextEnd = new AtomicReference<>(() -> {});
  private final Bench bench = Bench.withLedgerHook(this::beforeLedgerCall);
  private final Tool write = bench.tool(Tool.Kind.MUTATING).build();

  @Test
  void theNextTurnGetsEachResultOnce() {
    failAfter("a", "b", "a");

    assertThat(askIn(turn(), "a", "b", "a", "a")).containsExactly(REPLAY, REPLAY, REPLAY, RUN_NEW);
  }

  @Test
  void aTurnThatEndedWellLeavesNothing() {
    askIn(turn(), "a");

    assertThat(askIn(turn(), "a")).containsExactly(RUN_NEW);
  }

  @Test
  void aReplayThatIsLostAsWellIsKeptAgain() {
    failAfter("a");
    UUID first = bench.last().id();
    failAfter("a", "b");

    assertThat(askIn(turn(), "b", "a")).containsOnly(REPLAY);
    assertThat(bench.last().id()).isEqualTo(first);
    assertThat(askIn(turn(), "a")).containsExactly(RUN_NEW);
  }

  @Test
  void anotherWriteOfThatToolEndsIt() {
    failAfter("on");

    assertThat(askIn(turn(), "off", "on")).containsOnly(RUN_NEW);
  }

  @Test
  void anotherToolAndAnotherConversationLeaveItAlone() {
    failAfter("a");
    bench.ask(
        turn().response(null), bench.tool(Tool.Kind.MUTATING).name("other").build(), SUCCEEDS, "a");

    assertThat(askIn(bench.engine.agents().turn("another"), "a")).containsExactly(RUN_NEW);
    assertThat(askIn(turn(), "a")).containsExactly(REPLAY);
  }

  @Test
  void itEndsWithTheWindow() {
    failAfter("a");
    bench.clock.advance(Duration.ofMinutes(11));

    assertThat(askIn(turn(), "a")).containsExactly(RUN_NEW);
  }

  @Test
  void aCancelledTurnThatGoesOnWritingLosesThoseResultsToo() {
    Turn cancelled = turn();
    askIn(cancelled, "a");
    cancelled.failed();
    askIn(cancelled, "b");

    assertThat(askIn(turn(), "a", "b")).containsOnly(REPLAY);
  }

  @Test
  void aCompensatedWriteRunsAgain() {
    Turn turn = turn();
    ToolDispatch dispatch = turn.response(null).dispatch(0, null, write.name(), Map.of());
    Frames.run(dispatch, () -> bench.call(write, SUCCEEDS, "a"));
    dispatch.end();
    dispatch.compensated();
    turn.failed();

    assertThat(askIn(turn(), "a")).containsExactly(RUN_NEW);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aWriteInATransactionCountsOnlyIfThatIsCommitted(boolean isRolledBack) {
    Tool rows = bench.tool(Tool.Kind.MUTATING).transactional(true).build();
    Object handle = new Object();
    bench.call(write, SUCCEEDS, "the bench reports only calls that have ended");
    bench.engine.transactions().began(handle, this, null, false);
    Turn failing = turn();
    bench.ask(failing.response(null), rows, SUCCEEDS, "a");
    failing.failed();
    OpenTransaction open = bench.engine.transactions().begunWith(handle);
    if (isRolledBack) {
      open.completed(true);
    } else {
      open.committed();
    }
    bench.engine.transactions().released(handle);

    assertThat(bench.ask(turn().response(null), rows, SUCCEEDS, "a"))
        .isEqualTo(isRolledBack ? RUN_AGAIN : REPLAY);
  }

  @Test
  void cancelledRequestsThatOverlappedAreEachReplayedOnceInAnySession() {
    ToolDispatch first = request();
    ToolDispatch second = request();
    Supplier<Object> overlaps =
        () -> {
          first.unheard();
          Frames.run(second, () -> bench.call(write, SUCCEEDS, "b"));
          second.unheard();
          return "done";
        };
    Frames.run(first, () -> bench.call(write, overlaps, "a"));

    assertThat(Stream.of("a", "b", "a").map(this::askInRequest))
        .containsExactly(REPLAY, REPLAY, RUN_NEW);
  }

  @Test
  void aRepeatThatComesAsTheCancelledCallEndsLeavesTheNextCallFreeToRun() throws Exception {
    FutureTask<Void> twoCalls =
        new FutureTask<>(() -> List.of("a", "a").forEach(this::askInRequest), null);
    beforeNextEnd.set(() -> WaitTest.runUntilWaiting(new Thread(twoCalls)));
    ToolDispatch cancelled = request();
    cancelled.unheard();

    Frames.run(cancelled, () -> bench.call(write, SUCCEEDS, "a"));
    twoCalls.get();

    assertThat(bench.attempts)
        .extracting(Attempt::decision)
        .containsExactlyInAnyOrder(RUN_NEW, REPLAY, RUN_NEW);
  }

  @Test
  void dedupeWithinATurnReplaysThereAlone() {
    Tool once = bench.tool(Tool.Kind.MUTATING).dedupe(new Dedupe(Duration.ZERO, true)).build();
    Turn first = turn();
    Turn second = turn();

    assertThat(
            Stream.of(first, first, second, first, second)
                .map(in -> bench.ask(in.response(null), once, SUCCEEDS, "a")))
        .containsExactly(RUN_NEW, REPLAY, RUN_NEW, REPLAY, REPLAY);
    assertThat(bench.call(once, SUCCEEDS, "a")).isEqualTo(RUN_NEW);
  }

  private void beforeLedgerCall(String method) {
    if (method.equals("end")) {
      beforeNextEnd.getAndSet(() -> {}).run();
    }
  }

  private Decision askInRequest(String argument) {
    return Frames.call(request(), () -> bench.call(write, SUCCEEDS, argument));
  }

  private ToolDispatch request() {
    return bench.engine.agents().session(null).only().dispatch(0, null, write.name(), Map.of());
  }

  private Turn turn() {
    return bench.engine.agents().turn("conversation");
  }

  private void failAfter(String... writes) {
    Turn turn = turn();
    askIn(turn, writes);
    turn.failed();
  }

  private List<Decision> askIn(Turn turn, String... writes) {
    return Stream.of(writes)
        .map(each -> bench.ask(turn.response(null), write, SUCCEEDS, each))
        .toList();
  }
}
