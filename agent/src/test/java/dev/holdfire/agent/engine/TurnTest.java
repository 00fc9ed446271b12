package dev.holdfire.agent.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.agent.config.Settings;
import dev.holdfire.agent.engine.model.Decision;
import dev.holdfire.agent.engine.model.Tool;
import dev.holdfire.agent.engine.turn.Agents;
import dev.holdfire.agent.engine.turn.Turn;
import java.util.List;
import java.util.UUID;
import java.util.function.IntConsumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The loop guard and the halts of one turn, where each call is a response of its own. */
class TurnTest {
  private final Bench bench = new Bench("");
  private final Turn turn = bench.engine.agents().turn("conversation");
  private final Tool read = bench.tool(Tool.Kind.READ_ONLY).build();

  @Test
  void aCircleOfThreeCallsEndsTheTurn() {
    assertThat(callsUntilTheEnd(n -> ask(read, () -> "same", n % 3))).isEqualTo(3 * 21);
    assertThat(bench.endOfTurn).hasMessageContaining("21 times");
  }

  @Test
  void aCircleThatBringsNewsGoesOn() {
    assertThat(callsUntilTheEnd(n -> ask(read, () -> n % 3 == 0 ? "page " + n : "same", n % 3)))
        .isEqualTo(-1);
  }

  @Test
  void aReadWithMoreAttemptsMayPollThatOftenAndWaitInBetween() {
    Tool poll = bench.tool(Tool.Kind.READ_ONLY).maxAttempts(50).build();

    assertThat(callsUntilTheEnd(n -> ask(n % 2 == 0 ? poll : read, () -> "same", n % 2)))
        .isEqualTo(2 * 50);
  }

  @Test
  void aWriteWithMoreAttemptsMayNot() {
    Tool write = bench.tool(Tool.Kind.MUTATING).maxAttempts(50).build();

    assertThat(callsUntilTheEnd(n -> ask(write, () -> "same", "again"))).isEqualTo(21);
  }

  @Test
  void aToolScopedByConversationIsHeldInEveryTurnOfThatOneAlone() {
    Bench scoped = new Bench("tool.pay.scope-from=conversation");
    Tool pay =
        scoped.tool(Tool.Kind.MUTATING).with(scoped.engine.settings().toolOptions("pay")).build();
    Agents agents = scoped.engine.agents();
    Object memory = new Object();

    assertThat(
            Stream.of(
                    agents.turn("first"),
                    agents.turn("second"),
                    agents.turnWithin(memory),
                    agents.turn("first"),
                    agents.turnWithin(memory))
                .map(next -> scoped.ask(next.response(null), pay, Bench.LOSES_ANSWER, "order")))
        .containsExactly(
            Decision.RUN_NEW,
            Decision.RUN_NEW,
            Decision.RUN_NEW,
            Decision.REFUSE_IN_DOUBT,
            Decision.REFUSE_IN_DOUBT);
  }

  @Test
  void theLimitCanBeSet() {
    Tool tool = new Bench("repeat-limit=4").tool(Tool.Kind.READ_ONLY).build();

    assertThat(callsUntilTheEnd(n -> ask(tool, () -> "same", "again"))).isEqualTo(4);
  }

  @Test
  void aCallWithAnotherKeyIsHaltedUnderAnIdOfItsOwn() {
    Tool refund = bench.tool(Tool.Kind.MUTATING).keyParameter(0).build();
    ask(refund, Bench.LOSES_ANSWER, "order 1");
    UUID lost = bench.last().id();

    assertThat(ask(refund, Bench.SUCCEEDS, "order 2")).isEqualTo(Decision.REFUSE_IN_DOUBT);
    assertThat(bench.last().id()).isNotEqualTo(lost);
    assertThat(bench.last().number()).isOne();
    assertThat(bench.lastError).hasMessageContaining(lost.toString());

    ask(refund, Bench.SUCCEEDS, "order 1");
    assertThat(bench.last().id()).isEqualTo(lost);
    assertThat(bench.last().number()).isEqualTo(2);
  }

  @Test
  void observeModeCountsTheRepeatOfAnotherKeyAndNotItsFirstCall() {
    Tool refund =
        bench.tool(Tool.Kind.MUTATING).keyParameter(0).mode(Settings.Mode.OBSERVE).build();

    for (String order : List.of("order 1", "order 2", "order 2")) {
      ask(refund, Bench.LOSES_ANSWER, order);
    }

    assertThat(bench.duplicateSources).containsExactly(null, null, "model");
    assertThat(bench.last().id()).isEqualTo(bench.attempts.get(1).id());
  }

  /** How many calls were made when the turn ended, or -1 if it outlasted 200. */
  private int callsUntilTheEnd(IntConsumer call) {
    for (int n = 0; n < 200; n++) {
      call.accept(n);
      if (bench.endOfTurn != null) {
        return n + 1;
      }
    }
    return -1;
  }

  private Decision ask(Tool tool, Supplier<Object> body, Object argument) {
    return bench.ask(turn.response(null), tool, body, argument);
  }
}
