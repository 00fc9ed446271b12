package dev.holdfire.agent.gateway;

import static dev.holdfire.agent.gateway.Desk.STATELESS;
import static dev.holdfire.agent.gateway.Desk.call;
import static dev.holdfire.agent.gateway.Desk.cancel;
import static dev.holdfire.agent.gateway.Desk.message;
import static dev.holdfire.agent.gateway.Desk.request;
import static dev.holdfire.agent.gateway.Desk.result;
import static dev.holdfire.agent.gateway.Desk.text;
import static dev.holdfire.agent.gateway.Desk.textOf;
import static dev.holdfire.agent.gateway.Desk.toolError;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.agent.gateway.wire.Message;
import dev.holdfire.agent.gateway.wire.RawJson;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Probes through read tools, and the question to the person. */
class SettlingTest {
  private static final String PROBES =
      "probe.settle=0s,tool.create.probe=tool:find,tool.create.probe-found=^\\d+ ${title}$,tool.create.probe-missing=^No,"
          + "tool.typed.probe=tool:find,tool.typed.probe-found=^\\d";
  private static final String CAN_BE_ASKED =
      "'_meta':{" + STATELESS + ",'io.modelcontextprotocol/clientCapabilities':{'elicitation':{}}}";

  private PlayedSession session = new PlayedSession(PROBES);

  @Test
  void aProbeGetsTheArgumentsThatItsToolTakesAndItsFindingIsTheResult() {
    String params =
        "{'name':'create','arguments':{'title':'A (b)','body':'long'},'_meta':{'userId':'ann','progressToken':4}}";
    session.fails(request(1, "tools/call", params));
    session.host(request(2, "tools/call", params));
    Message probe = session.serverGets();
    session.server(text(probe, "17 A (b)"));

    assertThat(probe.params())
        .hasToString(
            message("{'name':'find','arguments':{'title':'A (b)'},'_meta':{'userId':'ann'}}")
                .json()
                .toString());
    assertThat(session.hostGets().json())
        .hasToString(text(request(2, "x", "{}"), "17 A (b)").json().toString());
    assertThat(session.atServer).isEmpty();
  }

  @Test
  void aWriteThatTheProbeFindsMissingRuns() {
    probeAnswers("create", probe -> toolError(probe, "No such ticket"));

    assertThat(session.serverGets().id()).hasToString("2");
  }

  @Test
  void aMissingWriteMayStillLandUntilTheDelayHasPassed() {
    session = new PlayedSession(PROBES + ",probe.settle=1h");
    probeAnswers("create", probe -> text(probe, "No such ticket"));

    assertThat(textOf(session.hostGets())).contains("may have happened");
  }

  @Test
  void anyOtherAnswerOfTheProbeLeavesTheDoubt() {
    for (UnaryOperator<Message> answer :
        List.<UnaryOperator<Message>>of(
            probe -> text(probe, "17 Another title"),
            probe -> toolError(probe, "17 Broken"),
            probe -> Message.error(probe.id(), -32603, "No database"))) {
      session = new PlayedSession(PROBES);
      probeAnswers("create", answer);

      assertThat(textOf(session.hostGets())).contains("may have happened");
    }
  }

  @Test
  void aFindingThatLacksTheWritesStructureKeepsRefusingAsApplied() {
    probeAnswers("typed", probe -> text(probe, "17"));

    assertThat(textOf(session.hostGets())).contains("already applied");
    session.isRefused(call(3, "typed"), "already applied");
  }

  @Test
  void aWriteIsNeverUsedAsAProbe() {
    session = new PlayedSession("tool.create.probe=tool:set,tool.create.probe-found=.");
    session.fails(call(1, "create"));

    session.isRefused(call(2, "create"), "may have happened");
  }

  @Test
  void aPersonWhoSaysNoLetsItRun() {
    Message question = question("{}");
    session.host(result(question, "{'action':'accept','content':{'happened':false}}"));

    assertThat(session.serverGets().id()).hasToString("2");
  }

  @Test
  void aPersonWhoSaysYesEndsTheRepeats() {
    Message question = question("{'form':{},'url':{}}");
    session.host(result(question, "{'action':'accept','content':{'happened':true}}"));

    assertThat(question.params().get("message").asText()).contains("create", "Broken");
    assertThat(textOf(session.hostGets())).contains("already applied");
    session.isRefused(call(3, "create"), "already applied");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{'action':'decline'}",
        "{'action':'accept','content':{}}",
        "{'action':'cancel','content':{'happened':false}}"
      })
  void anyOtherAnswerOfThePersonLeavesTheDoubt(String answer) {
    Message question = question("{}");
    session.host(result(question, answer));

    assertThat(textOf(session.hostGets())).contains("may have happened");
    assertThat(session.atServer).isEmpty();
  }

  @Test
  void aCallWithAKeyThatHasHappenedIsNeverSentAgain() {
    session = new PlayedSession("tool.create.key=title");
    session.fails(call(1, "create", CAN_BE_ASKED));
    String state =
        "'requestState':"
            + session.isAnswered(call(2, "create", CAN_BE_ASKED)).result().get("requestState");
    String yes = "'inputResponses':{'holdfire':{'action':'accept','content':{'happened':true}}}";

    session.isRefused(call(3, "create", CAN_BE_ASKED, state, yes), "already applied");
    session.isRefused(call(4, "create"), "already applied");
  }

  @Test
  void theQuestionIsWithdrawnWithItsCall() {
    Message question = question("{}");
    session.host(cancel(2));

    assertThat(session.hostGets().params().get("requestId")).hasToString(question.id().toString());
    session.host(result(question, "{'action':'accept','content':{'happened':false}}"));
    assertThat(session.atServer).isEmpty();
  }

  @Test
  void aHostWithoutFormsIsNotAsked() {
    beginWith("{'url':{}}");

    session.isRefused(call(2, "create"), "may have happened");
  }

  @Test
  void aStatelessHostIsAskedInARoundWhoseAnswerCountsOnce() {
    session = new PlayedSession("");
    session.fails(call(1, "create", CAN_BE_ASKED));
    RawJson round = session.isAnswered(call(2, "create", CAN_BE_ASKED)).result();
    String state = "'requestState':" + round.get("requestState");
    String no = "'inputResponses':{'holdfire':{'action':'accept','content':{'happened':false}}}";

    assertThat(round.get("inputRequests").get("holdfire").get("method").asText())
        .isEqualTo("elicitation/create");
    Message sent = session.passes(call(3, "create", CAN_BE_ASKED, state, no));
    assertThat(sent.params().members()).containsOnlyKeys("name", "arguments", "_meta");
    RawJson again =
        session.restart().isAnswered(call(4, "create", CAN_BE_ASKED, state, no)).result();
    assertThat(again.get("resultType").asText()).isEqualTo("input_required");
  }

  private void probeAnswers(String write, UnaryOperator<Message> answer) {
    session.fails(call(1, write));
    session.host(call(2, write));
    session.server(answer.apply(session.serverGets()));
  }

  private void beginWith(String elicitation) {
    session = new PlayedSession("");
    session.runs(
        request(0, "initialize", "{'capabilities':{'elicitation':" + elicitation + "}}"),
        sent -> result(sent, "{}"));
    session.fails(call(1, "create"));
  }

  private Message question(String elicitation) {
    beginWith(elicitation);
    session.host(call(2, "create"));
    Message question = session.hostGets();
    assertThat(question.method()).isEqualTo("elicitation/create");
    return question;
  }
}
