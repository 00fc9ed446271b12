package dev.holdfire.agent.engine;

import static dev.holdfire.agent.engine.Bench.LOSES_ANSWER;
import static dev.holdfire.agent.engine.Bench.SUCCEEDS;
import static dev.holdfire.agent.engine.model.Decision.REFUSE_MISMATCH;
import static dev.holdfire.agent.engine.model.Decision.REPLAY;
import static dev.holdfire.agent.engine.model.Decision.RUN_NEW;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.NotAppliedException;
import dev.holdfire.Outcome;
import dev.holdfire.agent.engine.frame.Frames;
import dev.holdfire.agent.engine.model.Decision;
import dev.holdfire.agent.engine.model.Tool;
import dev.holdfire.agent.engine.turn.Turn;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A later run of a request makes a write that matches none of the earlier run's. */
class MismatchTest {
  private Bench bench;
  private Tool send;

  MismatchTest() {
    use("");
  }

  @Test
  void codeGoesOnAndItsAttemptNamesTheEarlierCall() {
    inRun(() -> bench.call(send, SUCCEEDS, "first"));
    UUID first = bench.last().id();

    assertThat(inRun(() -> bench.call(send, SUCCEEDS, "second"))).isEqualTo(RUN_NEW);
    assertThat(bench.last().differsFrom()).isEqualTo(first);
  }

  @Test
  void aCallInDoubtIsNamedToo() {
    inRun(() -> bench.call(send, LOSES_ANSWER, "first"));
    UUID first = bench.last().id();

    assertThat(inRun(() -> bench.call(send, SUCCEEDS, "second"))).isEqualTo(RUN_NEW);
    assertThat(bench.last().differsFrom()).isEqualTo(first);
  }

  @Test
  void aRefusalLeavesTheEarlierCallToBeMatched() {
    use("on-mismatch=refuse");
    inRun(() -> calls("a", "b"));

    assertThat(inRun(() -> calls("x", "x", "a", "y", "b", "z")))
        .containsExactly(
            REFUSE_MISMATCH, REFUSE_MISMATCH, REPLAY, REFUSE_MISMATCH, REPLAY, RUN_NEW);
    assertThat(inRun(() -> calls("z", "b", "a"))).containsOnly(REPLAY);
  }

  @Test
  void anEarlierCallStopsRefusingWhenItsRequestIsNoLongerKept() {
    use("on-mismatch=refuse");
    inRun(() -> calls("a"));

    inRun(
        () -> {
          assertThat(calls("b")).containsExactly(REFUSE_MISMATCH);
          bench.clock.advance(Duration.ofHours(25));
          return assertThat(calls("b")).containsExactly(RUN_NEW);
        });
  }

  @Test
  void oneRunNeverDiffersFromItself() {
    use("on-mismatch=refuse");

    assertThat(inRun(() -> calls("a", "b", "a", "c"))).containsOnly(RUN_NEW);
  }

  @Test
  void otherToolsAndOtherRequestsGoOn() {
    use("on-mismatch=refuse");
    inRun(() -> calls("a"));
    Tool other = bench.tool(Tool.Kind.MUTATING).name("other").build();

    assertThat(inRun(() -> bench.call(other, SUCCEEDS, "b"))).isEqualTo(RUN_NEW);
    assertThat(inRunOf("another task", () -> calls("b"))).containsExactly(RUN_NEW);
  }

  @Test
  void aFreshKeyIsAMismatch() {
    use("on-mismatch=refuse");
    send = bench.tool(Tool.Kind.MUTATING).keyParameter(0).build();
    inRun(() -> calls("key 1"));

    assertThat(inRun(() -> calls("key 2", "key 1", "key 3")))
        .containsExactly(REFUSE_MISMATCH, REPLAY, RUN_NEW);
  }

  @Test
  void aCallThatChangedNothingRefusesNothingAndIsNoRewordingItself() {
    use("on-mismatch=refuse");
    inRun(
        () -> {
          bench.call(
              send,
              () -> {
                throw new NotAppliedException("full");
              },
              "a");
          return calls("b");
        });
    bench.clock.advance(Duration.ofHours(1));

    assertThat(inRun(() -> calls("a", "b", "c"))).containsExactly(RUN_NEW, REPLAY, RUN_NEW);
  }

  @Test
  void aDoubtRefusesUntilItIsFoundNotApplied() {
    use("on-mismatch=refuse");
    inRun(() -> bench.call(send, LOSES_ANSWER, "a"));
    UUID lost = bench.last().id();

    assertThat(inRun(() -> calls("b"))).containsExactly(REFUSE_MISMATCH);
    assertThat(bench.lastError)
        .hasMessageContaining(lost.toString())
        .hasMessageContaining("may have happened");

    bench.engine.resolve(lost.toString(), Outcome.NOT_APPLIED);
    assertThat(inRun(() -> calls("b"))).containsExactly(RUN_NEW);
  }

  @Test
  void anOverlappingRunMeetsTheCallThatIsStillRunning() {
    use("on-mismatch=refuse");
    List<Decision> overlapping = new ArrayList<>();

    inRun(
        () ->
            bench.call(
                send,
                () -> Frames.call(null, () -> overlapping.addAll(inRun(() -> calls("b")))),
                "a"));

    assertThat(overlapping).containsExactly(REFUSE_MISMATCH);
  }

  @Test
  void theWritesInsideAReplayedWriteAreNotMissed() {
    use("on-mismatch=refuse");
    Tool outer = bench.tool(Tool.Kind.MUTATING).name("outer").build();
    inRun(() -> bench.call(outer, () -> calls("inner"), "order"));

    assertThat(inRun(() -> List.of(bench.call(outer, SUCCEEDS, "order"), calls("after").get(0))))
        .containsExactly(REPLAY, RUN_NEW);
  }

  @Test
  void aRunPastTheLimitIsNotRefused() {
    use("on-mismatch=refuse");
    Object[] many = IntStream.range(0, 1_500).boxed().toArray();
    inRun(() -> calls(many));

    assertThat(inRun(() -> calls(many).contains(RUN_NEW) ? null : calls("one more")))
        .containsExactly(RUN_NEW);
  }

  @Test
  void aModelIsToldTheEarlierResultAndMayAskAgain() {
    inRun(() -> ask(bench.engine.agents().turnWithin(null).response(null), "Hello"));

    inRun(
        () -> {
          Turn turn = bench.engine.agents().turnWithin(null);
          Turn.Response first = turn.response(null);
          assertThat(ask(first, "Hi")).isEqualTo(REFUSE_MISMATCH);
          assertThat(bench.lastError).hasMessageContaining("\"done\"");
          assertThat(ask(first, "Hi")).as("before it has read that").isEqualTo(REFUSE_MISMATCH);
          assertThat(ask(turn.response(null), "Hey")).isEqualTo(REFUSE_MISMATCH);
          assertThat(ask(turn.response(null), "Hi")).isEqualTo(RUN_NEW);
          assertThat(ask(turn.response(null), "Hello")).isEqualTo(REPLAY);
          return null;
        });
  }

  @Test
  void aModelMayBeLeftToRun() {
    use("on-mismatch=run");
    inRun(() -> ask(bench.engine.agents().turnWithin(null).response(null), "Hello"));

    assertThat(inRun(() -> ask(bench.engine.agents().turnWithin(null).response(null), "Hi")))
        .isEqualTo(RUN_NEW);
  }

  @Test
  void observeModeLetsItRunAndRecordsIt() {
    use("on-mismatch=refuse,mode=observe");
    inRun(() -> calls("a"));

    assertThat(inRun(() -> calls("b"))).containsExactly(REFUSE_MISMATCH);
    assertThat(bench.lastError).isNull();
    assertThat(inRun(() -> calls("b"))).containsExactly(REPLAY);
  }

  private void use(String settings) {
    bench = new Bench(settings);
    send = bench.tool(Tool.Kind.MUTATING).build();
  }

  private List<Decision> calls(Object... arguments) {
    return Stream.of(arguments).map(each -> bench.call(send, SUCCEEDS, each)).toList();
  }

  private Decision ask(Turn.Response response, String text) {
    return bench.ask(response, send, SUCCEEDS, text);
  }

  private <T> T inRun(Supplier<T> work) {
    return inRunOf("task", work);
  }

  private <T> T inRunOf(String request, Supplier<T> work) {
    Runnable close = bench.engine.request(request);
    try {
      return work.get();
    } finally {
      close.run();
    }
  }
}
