package dev.holdfire.agent.gateway;

import static dev.holdfire.agent.gateway.Desk.STATELESS;
import static dev.holdfire.agent.gateway.Desk.call;
import static dev.holdfire.agent.gateway.Desk.request;
import static dev.holdfire.agent.gateway.Desk.result;
import static dev.holdfire.agent.gateway.Desk.textOf;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.agent.gateway.wire.Message;
import dev.holdfire.agent.gateway.wire.RawJson;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TasksTest {
  private static final String AS_TASK = "'task':{'ttl':60000}";
  private static final String META = "'_meta':{" + STATELESS + "}";
  private static final String TICKET = "{'content':[{'type':'text','text':'ticket 1'}]}";

  private PlayedSession session = new PlayedSession("");

  @Test
  void aHandleIsNoOutcomeAndItsResultIs() {
    beginInSession();
    assertThat(textOf(session.isAnswered(call(2, "create", AS_TASK)))).contains("still running");
    session.restart().isRefused(call(1, "create"), "may have happened");

    session = new PlayedSession("");
    beginInSession();
    session.runs(request(2, "tasks/result", "{'taskId':'t'}"), sent -> result(sent, TICKET));
    session.succeeds(call(3, "create"), "ticket 2");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "'status':'cancelled'|true",
        "'status':'failed','error':{'code':-32603,'message':'Oops'}|true",
        "'status':'completed','result':{'content':[],'isError':true}|true",
        "'status':'completed','result':{'content':[]}|false",
        "'status':'failed','error':{'code':-32602,'message':'Bad'}|false"
      })
  void aStatelessTaskEndsItsCallAsItsLastStateSays(String state, boolean isHeld) {
    session.runs(
        call(1, "create", META),
        sent -> result(sent, "{'resultType':'task','taskId':'t','status':'working'}"));
    session.runs(
        request(2, "tasks/get", "{'taskId':'t'," + META + "}"),
        sent -> result(sent, "{'taskId':'t'," + state + "}"));

    if (isHeld) {
      session.isRefused(call(3, "create", META), "an identical call ended");
    } else {
      session.succeeds(call(3, "create", META), "ticket 2");
    }
  }

  @Test
  void theGatewayFollowsATaskThatItsHostHasForgottenAndReplaysItAsATask() {
    beginInSession();
    session.server(result(session.serverGets(), "{'taskId':'t','status':'completed'}"));
    Message fetch = session.serverGets();
    session.server(result(fetch, TICKET));

    assertThat(fetch.method()).isEqualTo("tasks/result");
    RawJson task = session.isAnswered(call(2, "create", AS_TASK)).result().get("task");
    assertThat(task.get("status").asText()).isEqualTo("completed");
    assertThat(
            textOf(
                session.isAnswered(
                    request(3, "tasks/result", "{'taskId':" + task.get("taskId") + "}"))))
        .isEqualTo("ticket 1");
  }

  private void beginInSession() {
    session.runs(
        call(1, "create", AS_TASK),
        sent -> result(sent, "{'task':{'taskId':'t','status':'working'}}"));
  }
}
