package dev.holdfire.it.adk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.google.adk.tools.FunctionTool;
import com.google.adk.tools.ToolContext;
import dev.holdfire.Mutating;
import dev.holdfire.it.harness.Fork;
import dev.holdfire.it.harness.ForkedTest;
import dev.holdfire.it.turns.Script;
import dev.holdfire.it.turns.TurnCases;
import io.reactivex.rxjava3.core.Single;
import java.io.UncheckedIOException;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

public class FunctionToolsIT extends TurnCases {
  /** With no annotation of any other framework, which would have the method woven. */
  public final class Plain {
    public Map<String, String> note(String title) {
      return Map.of("id", desk.tickets.send(title));
    }

    public Map<String, String> file(String title, ToolContext toolContext) {
      toolContext.actions().setSkipSummarization(true);
      return Map.of(
          "state", catchThrowable(() -> desk.createTicket(title, 1)) == null ? "filed" : "queued");
    }

    public Single<String> later(String title) {
      return Single.fromCallable(() -> desk.tickets.send(title));
    }

    @Mutating
    public String book(String title, ToolContext toolContext) {
      return desk.tickets.send(title);
    }

    @Mutating
    public Single<String> send(String title) {
      return Single.fromCallable(() -> desk.tickets.send(title));
    }
  }

  @Override
  protected void turn(Script script, Object tools, String conversation) {
    ScriptedModel.run(script, functionsOf(tools), "user", conversation);
  }

  private static List<FunctionTool> functionsOf(Object tools) {
    return Arrays.stream(tools.getClass().getDeclaredMethods())
        .filter(method -> Modifier.isPublic(method.getModifiers()))
        .map(method -> FunctionTool.create(tools, method))
        .toList();
  }

  @ForkedTest(bothWays = true)
  void anErrorThatAdkSwallowsIsStillALostAnswer() {
    desk.tickets.losingAnswers(1);
    Script script = Script.repeating(ask("note"), 2);
    turn(script, new Plain(), null);
    assertThat(desk.tickets.count()).isEqualTo(oneOr(2));
    assertThat(script.told().get(0)).contains("An internal error occurred.");
    assertThat(script.told()).hasSize(2).allMatch(text -> text.contains(LOST) == Fork.guarded());
  }

  @ForkedTest(bothWays = true)
  void aResultThatEndsTheTurnIsTheToolsOwn() {
    desk.tickets.losingAnswers(1);
    assertThat(
            ScriptedModel.lastEvent(Script.of(ask("file")), functionsOf(new Plain()), "user", null)
                .functionResponses()
                .get(0)
                .response())
        .contains(Map.of("state", "queued"));
  }

  @ForkedTest
  void aLazyFunctionFailsItsTurnAsEverAndIsThenRefused() {
    desk.tickets.losingEveryAnswer();
    for (String tool : List.of("later", "send")) {
      Script script = Script.of(ask(tool));
      assertThatThrownBy(() -> turn(script, new Plain(), title))
          .isInstanceOf(UncheckedIOException.class);
      turn(script, new Plain(), title);
      assertThat(script.told()).singleElement().asString().contains("was not run again");
    }
    assertThat(desk.tickets.count()).isEqualTo(2);
  }

  @ForkedTest(bothWays = true)
  void ofAToolContextTheUserCounts() {
    desk.tickets.losingEveryAnswer();
    for (String user : List.of("ann", "bob", "ann")) {
      ScriptedModel.run(Script.of(ask("book")), functionsOf(new Plain()), user, null);
    }
    assertThat(desk.tickets.count()).isEqualTo(Fork.guarded() ? 2 : 3);
  }
}
