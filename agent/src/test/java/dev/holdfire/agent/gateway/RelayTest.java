package dev.holdfire.agent.gateway;

import static dev.holdfire.agent.gateway.Desk.STATELESS;
import static dev.holdfire.agent.gateway.Desk.call;
import static dev.holdfire.agent.gateway.Desk.cancel;
import static dev.holdfire.agent.gateway.Desk.message;
import static dev.holdfire.agent.gateway.Desk.request;
import static dev.holdfire.agent.gateway.Desk.result;
import static dev.holdfire.agent.gateway.Desk.text;
import static dev.holdfire.agent.gateway.Desk.textOf;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.agent.engine.model.Attempt;
import dev.holdfire.agent.gateway.wire.Message;
import dev.holdfire.agent.gateway.wire.RawJson;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RelayTest {
  private PlayedSession session = new PlayedSession("");

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{'jsonrpc':'2.0', 'id':1.50, 'method':'x/unknown', 'extra':[1e400, -0.0, 'caf\\u00e9']}",
        "{'jsonrpc':'2.0','method':'notifications/progress','params':{'progressToken':7}}",
        "{'jsonrpc':'2.0','id':'s1','result':{'n':12345678901234567890123}}",
        "[{'jsonrpc':'2.0','id':1,'method':'ping'}]",
        "{'no':'rpc'}"
      })
  void otherMessagesPassBothWaysAsTheyWereWritten(String json) {
    session.host(message(json));
    session.server(message(json));

    assertThat(session.serverGets().json()).hasToString(json.replace('\'', '"'));
    assertThat(session.hostGets().json()).hasToString(json.replace('\'', '"'));
  }

  @Test
  void aCallThatIsWantedTwiceRunsTwiceAndKeepsItsBytes() {
    for (int id = 1; id <= 2; id++) {
      Message call = request(id, "tools/call", "{'name':'create', 'arguments':{'n':1.10,'x':NaN}}");
      Message answer = result(call, "{'content':[], 'structuredContent':{'n':1.0E+2}}");

      assertThat(session.passes(call).json()).hasToString(call.json().toString());
      session.server(answer);
      assertThat(session.hostGets().json()).hasToString(answer.json().toString());
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"create", "plain"})
  void aWriteIsHeldAfterItsServerHasDied(String tool) {
    session.passes(call(1, tool));
    PlayedSession next = session.restart();

    assertThat(textOf(session.hostGets())).contains("exited with code 1", "may have happened");
    next.isRefused(call(1, tool), "lost_answer");
    next.succeeds(call(2, tool, "'_meta':{'userId':'bob'}"), "Bob is someone else");
  }

  @Test
  void aRepeatIsKnownDespiteOrderSpellingAndTheHostsOwnMeta() {
    session.fails(
        request(
            1,
            "tools/call",
            "{'name':'create','arguments':{'a':1,'b':'x'},'_meta':{'progressToken':1}}"));

    session.isRefused(
        request(
            2,
            "tools/call",
            "{'arguments':{'b':'\\u0078','a':1.0},'name':'create','_meta':{'vscode.requestId':'9'}}"),
        "may have happened");
  }

  @Test
  void anErrorThatTurnsACallAwayKeepsItsRetryAndAnyOtherHoldsIt() {
    session.runs(call(1, "create"), sent -> Message.error(sent.id(), -32602, "Bad title"));
    Message error =
        session.runs(call(2, "create"), sent -> Message.error(sent.id(), -32603, "Oops"));

    assertThat(textOf(error)).isEqualTo("Oops");
    session.isRefused(call(3, "create"), "may have happened");
  }

  @Test
  void rulesWinOverHintsAndAKnownTextIsNoDoubt() {
    session = new PlayedSession("mutating=tool:find,tool.create.not-applied-when=^Timed");
    session.fails(call(1, "find"));
    session.isRefused(call(2, "find"), "may have happened");
    session.fails(call(3, "create"));
    session.succeeds(call(4, "create"), "ticket 1");
  }

  @Test
  void readsAndUnclassifiedErrorsKeepTheirRetries() {
    for (String tool : List.of("find", "plain")) {
      session.fails(call(1, tool));
      session.fails(call(2, tool));
      session.succeeds(call(3, tool), "open");
    }
    session.passes(call(4, "find"));
    session.passes(cancel(4));
    session.succeeds(call(5, "find"), "open");
  }

  @ParameterizedTest
  @ValueSource(strings = {"create", "plain"})
  void theRepeatOfACancelledCallWaitsForItsAnswerAndTheNextCallRuns(String tool) {
    Message first = session.passes(call(1, tool));
    session.passes(cancel(1));
    session.host(call(2, tool));
    session.passes(request(3, "ping", "{}"));
    session.server(text(first, "ticket 1"));

    assertThat(List.of(session.hostGets(), session.hostGets()))
        .extracting(answer -> answer.id() + " " + textOf(answer))
        .containsExactlyInAnyOrder("1 ticket 1", "2 ticket 1");
    session.succeeds(call(4, tool), "ticket 2");
  }

  @Test
  void aCancellationThatCrossesTheAnswerKeepsTheResultForTheRepeat() {
    session.succeeds(call(1, "create"), "ticket 1");
    session.passes(cancel(1));

    assertThat(textOf(session.restart().isAnswered(call(1, "create")))).isEqualTo("ticket 1");
  }

  @Test
  void aServerThatSaysOnlyThatItWasCancelledLeavesADoubt() {
    session.passes(call(1, "plain"));
    session.passes(cancel(1));
    session.server(Message.error(RawJson.literal("1"), 0, "Request cancelled"));
    session.hostGets();

    session.isRefused(call(2, "plain"), "may have happened");
  }

  @Test
  void finishWritesKeepsOnlyAWritesCancellationFromTheServer() {
    session = new PlayedSession(new Desk(""), true);
    Message write = session.passes(call(1, "create"));
    session.host(cancel(1));
    session.passes(call(2, "find"));
    session.passes(cancel(2));
    session.server(text(write, "ticket 1"));
    session.hostGets();

    assertThat(textOf(session.isAnswered(call(3, "create")))).isEqualTo("ticket 1");
  }

  @Test
  void aHostThatTimesOutWithoutAWordIsRefusedAndThenGetsTheResult() {
    Message first = session.passes(call(1, "create"));
    session.isRefused(call(2, "create"), "still running");
    session.server(text(first, "ticket 1"));
    session.hostGets();

    assertThat(textOf(session.isAnswered(call(3, "create")))).isEqualTo("ticket 1");
  }

  @Test
  void anAnswerAfterTheHostHasLeftGoesToTheNextSession() {
    Message first = session.passes(call(1, "create"));
    session.relay.hostLeft();
    session.server(text(first, "ticket 1"));

    Message answer = session.restart().isAnswered(call(1, "create", "'_meta':{" + STATELESS + "}"));
    assertThat(textOf(answer)).isEqualTo("ticket 1");
    assertThat(answer.result().get("resultType").asText()).isEqualTo("complete");
  }

  @Test
  void anAnswerThatComesAfterItsCallWasLeftInDoubtSettlesThatCall() {
    Message first = session.passes(call(1, "set"));
    session.passes(cancel(1));
    assertThat(session.desk.attempts).as("a cancelled idempotent call has ended").hasSize(1);
    session.server(text(first, "set once"));
    session.hostGets();

    assertThat(textOf(session.isAnswered(call(2, "set")))).isEqualTo("set once");
    session.succeeds(call(3, "set"), "set again");
  }

  @Test
  void aKeyThatIsLeftOutIsTheSameOnEveryAttemptAndRound() {
    session = new PlayedSession("tool.set.key=request.id");
    Function<Message, String> key =
        sent -> sent.params().get("arguments").get("request").get("id").asText();
    Message round = session.passes(call(1, "set"));
    session.server(result(round, "{'resultType':'input_required','requestState':'s'}"));
    Message lost = session.passes(call(2, "set", "'requestState':'s'"));
    session = session.restart();
    Message retry = session.passes(call(3, "set"));
    session.server(text(retry, "done"));
    Message next = session.passes(call(4, "set"));
    Message own =
        session.passes(
            request(5, "tools/call", "{'name':'set','arguments':{'request':{'id':'mine'}}}"));

    assertThat(key.apply(round))
        .isNotBlank()
        .isEqualTo(key.apply(lost))
        .isEqualTo(key.apply(retry));
    assertThat(key.apply(next)).isNotBlank().isNotEqualTo(key.apply(retry));
    assertThat(key.apply(own)).isEqualTo("mine");
    assertThat(retry.params().get("arguments").get("title").asText()).isEqualTo("Broken");
  }

  @Test
  void roundsThatAskForInputAreNoRepeatsAndNoFailures() {
    for (int id = 1; id <= 5; id++) {
      session.runs(
          call(id, "create"),
          sent -> result(sent, "{'resultType':'input_required','requestState':'s'}"));
    }
    session.succeeds(call(6, "create", "'requestState':'s'"), "ticket 1");

    assertThat(session.desk.attempts)
        .extracting(Attempt::id)
        .containsOnly(session.desk.attempts.get(0).id());
  }

  @Test
  void aKeyInMetaNamesTheRequest() {
    session.succeeds(call(1, "create", "'_meta':{'dev.holdfire/key':'a'}"), "ticket 1");
    session.succeeds(call(2, "create", "'_meta':{'dev.holdfire/key':'b'}"), "ticket 2");

    assertThat(textOf(session.isAnswered(call(3, "create", "'_meta':{'dev.holdfire/key':'a'}"))))
        .isEqualTo("ticket 1");
    assertThat(
            session
                .isAnswered(call(4, "create", "'_meta':{'dev.holdfire/key':7}"))
                .error()
                .get("code"))
        .hasToString("-32602");
  }

  @Test
  void aCallInABatchIsGuardedAndTheAnswerIsABatch() {
    session.fails(call(1, "create"));
    session.host(
        new Message(
            RawJson.array(List.of(call(2, "create").json(), request(3, "ping", "{}").json()))));
    session.server(result(session.serverGets(), "{}"));

    assertThat(session.hostGets().batch())
        .extracting(answer -> answer.id() + " " + answer.result().get("isError"))
        .containsExactlyInAnyOrder("2 true", "3 ");
  }

  @Test
  void hintsComeFromEveryPageAndAreReadAgainAfterAChange() {
    session.pages =
        list ->
            list.params().get("cursor").isPresent() ? Desk.TOOLS : "{'tools':[],'nextCursor':'2'}";
    session.fails(call(1, "find"));
    session.fails(call(2, "find"));
    assertThat(session.listings).hasValue(2);

    session.pages = list -> "{'tools':[{'name':'find','annotations':{'readOnlyHint':false}}]}";
    session.server(message("{'jsonrpc':'2.0','method':'notifications/tools/list_changed'}"));
    assertThat(session.hostGets().method()).endsWith("list_changed");
    session.fails(call(3, "find"));
    session.isRefused(call(4, "find"), "may have happened");
  }

  @Test
  void aListThatTheHostHasReadIsNotAskedForAgain() {
    session.host(request(1, "tools/list", "{}"));
    session.hostGets();
    session.succeeds(call(2, "create"), "ticket 1");

    assertThat(session.listings).hasValue(1);
  }

  @Test
  void observeModeChangesNothing() {
    session = new PlayedSession(new Desk("mode=observe,tool.set.key=id"), true);
    session.fails(call(1, "create"));
    session.passes(call(2, "create"));
    session.passes(cancel(2));

    assertThat(session.passes(call(3, "set")).json()).hasToString(call(3, "set").json().toString());
    session.restart();
    assertThat(textOf(session.hostGets())).doesNotContain("may have happened");
  }
}
