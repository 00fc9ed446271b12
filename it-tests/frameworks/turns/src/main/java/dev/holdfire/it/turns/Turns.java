package dev.holdfire.it.turns;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.holdfire.RetryLimitException;
import dev.holdfire.it.harness.Fork;
import dev.holdfire.it.turns.Script.Ask;
import java.util.List;

/** What the tests of one framework, in one of its forms, have in common. */
public abstract class Turns {
  protected static final String LOST = "may have happened";

  protected final Desk desk = new Desk();
  protected final String title = Fork.unique();

  protected Turns() {
    Outside.prepare();
  }

  /** Runs one turn to its end, and throws what its caller gets. The conversation may be null. */
  protected abstract void turn(Script script, Object tools, String conversation);

  /** A write loses its answer and is asked for again, in the conversation "chat". */
  void tracedStory() {
    desk.tickets.losingAnswers(1);
    turn(Script.of(ticket(""), ticket(""), ask("look_up")).withCallId("call_0"), desk, "chat");
  }

  protected final List<String> turn(Script script) {
    turn(script, desk, null);
    return script.told();
  }

  protected final Ask ask(String tool) {
    return ask(tool, "");
  }

  protected final Ask ask(String tool, String rewording) {
    return new Ask(tool, "{'title':'" + title + rewording + "'}");
  }

  protected final Ask ticket(String rewording) {
    return new Ask("create_ticket", "{'title':'" + title + rewording + "','priority':1}");
  }

  protected static int oneOr(int withoutAgent) {
    return Fork.guarded() ? 1 : withoutAgent;
  }

  /** Streams and futures wrap the error. */
  protected static void assertEndsWithLimit(Runnable turn) {
    Throwable error = catchThrowable(turn::run);
    while (error != null && !(error instanceof RetryLimitException)) {
      error = error.getCause();
    }
    assertThat(error).isNotNull().hasMessageContaining("turn was ended");
  }
}
