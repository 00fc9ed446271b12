package dev.holdfire.it.turns;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.holdfire.Holdfire;
import dev.holdfire.Outcome;
import dev.holdfire.it.harness.Exported;
import dev.holdfire.it.harness.Fork;
import dev.holdfire.it.harness.ForkedTest;
import dev.holdfire.it.harness.SpanTree;
import dev.holdfire.it.turns.Script.Ask;
import io.github.resilience4j.retry.Retry;
import io.github.resilience4j.retry.RetryConfig;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What every framework must do, whatever way it runs a turn. */
public abstract class TurnCases extends Turns {
  public static final String RULES =
      "on-doubt=call,mutating=tool:add_note,tool:ruled_*,scope-from=tool-context:tenant,tool.ruled_keyed.key=id,tool.ruled_keyed.incidental=reason";

  @ForkedTest(bothWays = true)
  void aModelThatAsksAgainIsRefusedAndToldWhy() {
    desk.tickets.losingAnswers(1);
    List<String> told =
        turn(
            Script.of(
                ticket(""),
                new Ask("create_ticket", "{ 'priority': 1, 'title': '" + title + "' }")));
    assertThat(desk.tickets.count()).isEqualTo(oneOr(2));
    assertThat(told.get(0).contains(LOST)).isEqualTo(Fork.guarded());
    if (Fork.guarded()) {
      assertThat(told.get(0)).contains("create_ticket", "Do not repeat", "Check whether");
      assertThat(told.get(1))
          .contains("create_ticket", "was not run again", LOST, desk.lastInvocation);
    }
  }

  @ForkedTest(bothWays = true)
  void aRewordedWriteIsHaltedForTheTurnAndOtherToolsAreNot() {
    desk.tickets.losingAnswers(1);
    turn(Script.of(ticket(""), ticket(" again"), ask("send_email"), ask("look_up")));
    assertThat(desk.tickets.count()).isEqualTo(oneOr(2));
    assertThat(desk.emails.count()).isOne();
    assertThat(desk.lookUps.count()).isOne();
    turn(Script.of(ticket(" about something else")));
    assertThat(desk.tickets.count()).isEqualTo(oneOr(2) + 1);
  }

  @ForkedTest(bothWays = true)
  void aMessageThatIsSentAgainAfterAFailedTurnMakesOneTicket() {
    assertThat(catchThrowable(() -> turn(Script.of(ticket("")).thenBreakDown(), desk, title)))
        .hasStackTraceContaining("overloaded");

    Script again = Script.of(ticket(""));
    turn(again, desk, title);
    assertThat(desk.tickets.count()).isEqualTo(oneOr(2));
    assertThat(again.told().get(0)).contains("#" + oneOr(2));

    turn(Script.of(ticket("")), desk, title);
    assertThat(desk.tickets.count()).as("once the user has heard of it").isEqualTo(oneOr(2) + 1);
  }

  @ForkedTest
  void aFailedTurnMeansNothingToAnotherConversation() {
    assertThat(catchThrowable(() -> turn(Script.of(ticket("")).thenBreakDown(), desk, title)))
        .isNotNull();
    turn(Script.of(ticket("")), desk, "not " + title);
    assertThat(desk.tickets.count()).isEqualTo(2);
  }

  @ForkedTest(bothWays = true)
  void aTaskThatIsRunAgainInOtherWordsWritesOnceUnlessTheModelInsists() {
    asTask(Script.of(ticket("")));

    List<String> told = asTask(Script.of(ticket(" in other words")));
    assertThat(desk.tickets.count()).isEqualTo(oneOr(2));
    assertThat(told.get(0).contains("#1")).isEqualTo(Fork.guarded());

    asTask(Script.repeating(ticket(" about something else"), 2));
    assertThat(desk.tickets.count()).isEqualTo(Fork.guarded() ? 2 : 4);
  }

  @ForkedTest(bothWays = true)
  void dedupeWithinATurnReplaysThereAndNotInTheNext() {
    turn(Script.repeating(ask("subscribe"), 3));
    assertThat(desk.emails.count()).isEqualTo(oneOr(3));
    turn(Script.of(ask("subscribe")));
    assertThat(desk.emails.count()).isEqualTo(oneOr(3) + 1);
  }

  private List<String> asTask(Script script) {
    try (var unused = Holdfire.request(title)) {
      return turn(script);
    }
  }

  @ForkedTest
  void aSiblingInTheSameResponseIsNotHalted() {
    desk.tickets.losingAnswers(1);
    turn(Script.of().then(ticket(" a"), ticket(" b"), ticket(" c")));
    assertThat(desk.tickets.count()).isEqualTo(3);
  }

  @ForkedTest(bothWays = true)
  void theSameLostWriteTwiceInOneResponseRunsOnce() {
    desk.tickets.losingEveryAnswer();
    turn(Script.of().then(ticket(""), ticket("")));
    assertThat(desk.tickets.count()).isEqualTo(oneOr(2));
  }

  @ForkedTest(settings = "on-doubt=turn")
  void onDoubtTurnHaltsEveryWrite() {
    desk.tickets.losingAnswers(1);
    List<String> told = turn(Script.of(ticket(""), ask("send_email"), ask("look_up")));
    assertThat(desk.emails.count()).isZero();
    assertThat(desk.lookUps.count()).isOne();
    assertThat(told.get(1)).contains("send_email", "create_ticket", LOST);
  }

  @ForkedTest(bothWays = true)
  void aModelMayCorrectItsArguments() {
    List<String> told =
        turn(
            Script.of(
                new Ask("create_ticket", "{'title':'" + title + "','priority':-1}"), ticket("")));
    assertThat(desk.tickets.count()).isOne();
    assertThat(told.get(0)).doesNotContain(LOST);
    assertThat(told.get(1)).contains("#1");
  }

  @ForkedTest(bothWays = true)
  void aRowIsAppendedTwiceOnPurposeThoughEveryCallHasOneId() {
    turn(Script.repeating(ticket(""), 3).withCallId("call_0"));
    assertThat(desk.tickets.count()).isEqualTo(3);
  }

  @ForkedTest
  void aProbeSettlesTheCallAndLiftsTheHalt() {
    desk.tickets.losingAnswers(1);
    List<String> told =
        turn(Script.of(ask("place_order"), ask("place_order"), ask("place_order", " another")));
    assertThat(told.get(1)).contains("found").doesNotContain(LOST);
    assertThat(desk.tickets.requests()).containsExactly(title, title + " another");
  }

  @ForkedTest
  void resolvingTheCallLiftsTheHalt() {
    desk.tickets.losingAnswers(1);
    desk.meanwhile = () -> Holdfire.resolve(desk.lastInvocation, Outcome.NOT_APPLIED);
    turn(Script.of(ticket(""), new Ask("delegate", "{}"), ticket(" again")));
    assertThat(desk.tickets.count()).isEqualTo(2);
  }

  @ForkedTest
  void anIdempotentWriteRunsAgainWithItsKeyButIsNotReworded() {
    desk.tickets.losingAnswers(1);
    turn(Script.of(ask("charge"), ask("charge", " again"), ask("charge")));
    assertThat(desk.tickets.requests()).containsExactly(title, title);
    assertThat(Set.copyOf(desk.keys)).hasSize(1);
  }

  @ForkedTest(bothWays = true)
  void aFailingReadEndsTheTurn() {
    desk.lookUps.losingEveryAnswer();
    Script script = Script.repeating(ask("look_up"), Script.PATIENCE);
    if (Fork.guarded()) {
      assertEndsWithLimit(() -> turn(script));
    } else {
      turn(script);
    }
    assertThat(desk.lookUps.count()).isEqualTo(Fork.guarded() ? 3 : Script.PATIENCE);
    assertThat(script.told()).noneMatch(text -> text.contains(LOST));
  }

  @ForkedTest
  void aModelMayAnswerAfterItsLastFailureAndTheNextTurnCountsAfresh() {
    desk.lookUps.losingEveryAnswer();
    turn(Script.repeating(ask("look_up"), 3));
    turn(Script.repeating(ask("look_up"), 3));
    assertThat(desk.lookUps.count()).isEqualTo(6);
  }

  @ForkedTest
  void endlessRewordingsEndTheTurn() {
    desk.tickets.losingAnswers(1);
    Script script =
        Script.of(
            IntStream.range(0, Script.PATIENCE).mapToObj(n -> ticket(" " + n)).toArray(Ask[]::new));
    assertEndsWithLimit(() -> turn(script));
    assertThat(script.told()).hasSize(3);
    assertThat(desk.tickets.count()).isOne();
  }

  @ForkedTest
  void aModelMayPollUntilTheStatusChanges() {
    desk.readyAfter = 21;
    assertThat(turn(Script.repeating(ask("status"), 21)).get(20)).contains("ready");
  }

  @ForkedTest
  void pollingWithNoChangeEndsTheTurn() {
    assertEndsWithLimit(() -> turn(Script.repeating(ask("status"), Script.PATIENCE)));
    assertThat(desk.lookUps.count()).isEqualTo(21);
  }

  @ForkedTest(bothWays = true)
  void aTurnThatIsRetriedWholeDoesNotRepeatItsWrite() {
    Script script = Script.of(ticket(""));
    Retry retry = Retry.of("turn", RetryConfig.custom().waitDuration(Duration.ofMillis(1)).build());
    assertThatThrownBy(
            () ->
                retry.executeRunnable(
                    () -> {
                      turn(script);
                      throw new IllegalStateException("a later step");
                    }))
        .hasMessage("a later step");
    assertThat(desk.tickets.count()).isEqualTo(oneOr(3));
  }

  @ForkedTest
  void aTurnInARequestCanBeRunAgain() {
    for (int run = 0; run < 2; run++) {
      try (Holdfire.Scope unused = Holdfire.request(title)) {
        assertThat(turn(Script.of(ticket(""))).get(0)).contains("#1");
      }
    }
    assertThat(desk.tickets.count()).isOne();
  }

  @ForkedTest
  void tenantsDoNotBlockEachOther() {
    desk.tickets.losingEveryAnswer();
    for (String tenant : List.of("a", "b", "a")) {
      try (Holdfire.Scope unused = Holdfire.scope(tenant)) {
        turn(Script.of(ticket("")));
      }
    }
    assertThat(desk.tickets.count()).isEqualTo(2);
  }

  @ForkedTest(bothWays = true)
  void aFreshWorkerDoesNotRepeatTheWriteInAnyWords() {
    desk.tickets.losingAnswers(1);
    Iterator<Ask> workers = List.of(ticket(""), ticket(""), ticket(" reworded")).iterator();
    Desk coordinator = new Desk();
    coordinator.meanwhile = () -> turn(Script.of(workers.next()));
    Script script = Script.repeating(new Ask("delegate", "{}"), 3);
    turn(script, coordinator, null);
    assertThat(desk.tickets.count()).isEqualTo(oneOr(3));
    assertThat(script.told().get(0).contains(LOST)).isEqualTo(Fork.guarded());
  }

  @ForkedTest(bothWays = true)
  void anUnclassifiedToolIsHeldAfterATimeoutInItsOwnConversation() {
    desk.tickets.losingAnswers(1);
    turn(Script.of(ask("add_note"), ask("add_note")), desk, title);
    turn(Script.of(ask("add_note")), desk, title);
    assertThat(desk.tickets.count()).isEqualTo(oneOr(3));
    turn(Script.of(ask("add_note")), desk, title + " of another user");
    turn(Script.of(ask("add_note")));
    desk.addNote(title);
    assertThat(desk.tickets.count()).isEqualTo(oneOr(3) + 3);
  }

  @ForkedTest
  void anUnclassifiedToolIsNotHeldAfterOtherErrorsOrSuccess() {
    desk.meanwhile =
        () -> {
          if (desk.tickets.count() == 1) {
            throw new IllegalStateException("no such folder");
          }
        };
    List<String> told = turn(Script.repeating(ask("add_note"), 3));
    assertThat(desk.tickets.count()).isEqualTo(3);
    assertThat(told).noneMatch(text -> text.contains(LOST));
  }

  @ForkedTest(settings = TurnCases.RULES)
  void aRuleClassifiesAToolByTheNameThatTheModelSees() {
    desk.tickets.losingAnswers(1);
    turn(Script.of(ask("add_note")));
    turn(Script.of(ask("add_note")));
    assertThat(desk.tickets.count()).isOne();
  }

  @ForkedTest(settings = TurnCases.RULES)
  void onDoubtCallHoldsOnlyTheIdenticalCall() {
    desk.tickets.losingAnswers(1);
    turn(Script.of(ticket(""), ticket(""), ticket(" again")));
    assertThat(desk.tickets.requests()).containsExactly(title, title + " again");
  }

  @ForkedTest(settings = "mode=observe")
  void observeModeChangesNothing() {
    desk.tickets.losingEveryAnswer();
    List<String> told = turn(Script.repeating(ticket(""), 6));
    assertThat(desk.tickets.count()).isEqualTo(6);
    assertThat(told).noneMatch(text -> text.contains(LOST));
    assertThat(Fork.log()).contains("would=refuse");
  }

  @Test
  @Tag("slow")
  void eachToolCallIsOneSpanUnderTheModelsNameAndIds() throws Exception {
    List<Exported> spans = Traced.spansOf(this);

    assertThat(SpanTree.of(spans))
        .isEqualTo(
            """
            execute_tool create_ticket [1 ran unknown]
            execute_tool create_ticket [2 refused unknown]
            execute_tool look_up [1 ran]
            """);
    assertThat(spans.get(1).id()).isEqualTo(spans.get(0).id());
    for (Exported span : spans) {
      assertThat(span.attributes()).containsEntry("gen_ai.tool.call.id", "call_0");
      assertThat(span.attributes().get("gen_ai.conversation.id")).asString().endsWith("chat");
    }
  }
}
