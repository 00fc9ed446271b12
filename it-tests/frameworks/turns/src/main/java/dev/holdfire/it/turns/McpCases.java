package dev.holdfire.it.turns;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.holdfire.it.harness.Exported;
import dev.holdfire.it.harness.Fork;
import dev.holdfire.it.harness.ForkedTest;
import dev.holdfire.it.harness.SpanTree;
import dev.holdfire.it.turns.Script.Ask;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What every framework must do with the tools of an MCP server. Its turns get no Java tools. */
public abstract class McpCases extends Turns implements AutoCloseable {
  protected McpDesk server = new McpDesk();

  /** Some frameworks fail the turn when a tool cannot be reached. */
  private Script tolerantTurn(Script script, String conversation) {
    Throwable unused = catchThrowable(() -> turn(script, null, conversation));
    return script;
  }

  @Override
  public void close() {
    server.close();
  }

  @ForkedTest(bothWays = true)
  void aLostWriteIsNotSentAgainInAnyTurn() {
    Ask lost = ask("write", McpDesk.DROPPED);
    tolerantTurn(Script.of(lost), null);
    Script again = tolerantTurn(Script.of(lost, ask("write")), null);
    if (Fork.guarded()) {
      assertThat(again.told()).hasSize(2);
      assertThat(again.told().get(0)).contains("was not run again", LOST);
      assertThat(again.told().get(1)).contains("accepted").doesNotContain(LOST);
      assertThat(server.calls()).isEqualTo(2);
    } else {
      assertThat(server.calls()).isGreaterThan(2);
    }
  }

  @ForkedTest
  void aWriteInDoubtHoldsNothingOnAnotherServerOfTheSameName() {
    Script lost = Script.of(ask("write", McpDesk.DROPPED));
    try (McpDesk first = server) {
      tolerantTurn(lost, null);
      server = new McpDesk();
      tolerantTurn(lost, null);
      tolerantTurn(lost, null);
      assertThat(List.of(first.calls(), server.calls())).containsOnly(1L);
    }
  }

  @ForkedTest
  void anyHintThatOnlyAWriteHasHoldsItInEveryConversation() {
    for (String tool : List.of("append", "send")) {
      for (String conversation : List.of(title, title + " of another")) {
        tolerantTurn(Script.of(ask(tool, McpDesk.DROPPED)), conversation);
      }
    }
    assertThat(server.calls()).isEqualTo(2);
  }

  @ForkedTest(bothWays = true)
  void aWriteThatSucceededRunsAgain() {
    assertThat(turn(Script.repeating(ask("write"), 2)))
        .hasSize(2)
        .allMatch(text -> text.contains("accepted"));
    assertThat(server.calls()).isEqualTo(2);
  }

  @ForkedTest
  void aToolWithoutHintsIsHeldInItsConversationAlone() {
    for (String conversation : List.of(title, title, title + " of another")) {
      tolerantTurn(Script.of(ask("plain", McpDesk.DROPPED)), conversation);
    }
    assertThat(server.calls()).isEqualTo(2);
  }

  @ForkedTest
  void aLostReadOrIdempotentWriteIsSentUpToTheCap() {
    tolerantTurn(Script.repeating(ask("read", McpDesk.DROPPED), Script.PATIENCE), null);
    assertThat(server.calls()).isEqualTo(3);
    tolerantTurn(Script.repeating(ask("pay", McpDesk.DROPPED), Script.PATIENCE), null);
    assertThat(server.calls()).isEqualTo(6);
    for (String name : List.of(McpDesk.KEY, McpDesk.INVOCATION)) {
      List<String> sent = server.meta(name);
      assertThat(sent.subList(0, 3)).containsOnlyNulls();
      assertThat(sent.subList(3, 6)).doesNotContainNull().containsOnly(sent.get(3));
    }
  }

  @ForkedTest(bothWays = true)
  void aSoftFailureReadsAsEverAndCountsTowardTheLoopGuard() {
    Script script = Script.repeating(ask("plain", McpDesk.INVALID), Script.PATIENCE);
    if (Fork.guarded()) {
      assertEndsWithLimit(() -> turn(script));
    } else {
      turn(script);
    }
    assertThat(server.calls()).isEqualTo(Fork.guarded() ? 3 : Script.PATIENCE);
    assertThat(script.told()).allMatch(text -> text.contains("bad title") && !text.contains(LOST));
  }

  @ForkedTest
  void aWriteMayBeCorrectedAfterASoftFailure() {
    assertThat(turn(Script.of(ask("write", McpDesk.INVALID), ask("write"))).get(1))
        .contains("accepted");
  }

  @ForkedTest
  void onlyAWriteThatWasTurnedAwayMayBeAskedForAgain() {
    for (int code : List.of(-32601, -32602, -32042, 401, 429, -32603, 503)) {
      Ask write = ask("write", McpDesk.firstAnswered(code));
      tolerantTurn(Script.of(write), null);

      assertThat(tolerantTurn(Script.of(write), null).told().get(0))
          .as("%d", code)
          .contains(code == -32603 || code == 503 ? "was not run again" : "accepted");
    }
  }

  @ForkedTest(settings = McpDesk.KNOWING_ITS_ERRORS)
  void anErrorResultHoldsAWriteUnlessItsTextIsKnown() {
    for (String tool : List.of("write", "append")) {
      assertThat(turn(Script.repeating(ask(tool, McpDesk.INVALID), 2)).get(1))
          .contains(tool.equals("write") ? "bad title" : "was not run again");
    }
  }

  @Override
  void tracedStory() {
    tolerantTurn(Script.of(ask("write", McpDesk.DROPPED)), "chat");
    tolerantTurn(Script.of(ask("write", McpDesk.DROPPED), ask("read")), "chat");
  }

  @Test
  @Tag("slow")
  void eachToolCallIsOneSpanHoweverManyLayersSeeIt() throws Exception {
    List<Exported> attempts =
        Traced.spansOf(this).stream().filter(span -> span.holdfire("attempt") != null).toList();

    assertThat(SpanTree.of(attempts))
        .isEqualTo(
            """
            execute_tool write [1 ran unknown]
            execute_tool write [2 refused unknown]
            execute_tool read [1 ran]
            """);
    assertThat(attempts).allMatch(span -> span.attributes().containsKey("gen_ai.tool.call.id"));
  }
}
