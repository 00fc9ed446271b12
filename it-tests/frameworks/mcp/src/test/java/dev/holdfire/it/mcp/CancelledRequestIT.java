package dev.holdfire.it.mcp;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.it.harness.Fork;
import dev.holdfire.it.harness.Jvm;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A host cancels a write that then succeeds, and asks for it again. No SDK client can do that. */
@Timeout(value = 90, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class CancelledRequestIT {
  private static final String MODERN_META =
      ",'_meta':{'io.modelcontextprotocol/protocolVersion':'2026-07-28','io.modelcontextprotocol/clientCapabilities':{},'io.modelcontextprotocol/clientInfo':{'name':'host','version':'1'}}";

  private final String title = Fork.unique() + Work.WAITS;
  private Process server;
  private PrintWriter requests;
  private BufferedReader answers;
  private String meta = "";
  private int lastId;

  @AfterEach
  void stop() {
    server.destroyForcibly();
  }

  @ParameterizedTest
  @CsvSource({"stdio, false, 2", "stdio, true, 1", "modern-stdio, true, 1"})
  void theRepeatGetsTheFirstResultAndTheCallAfterItRuns(String form, boolean isGuarded, int writes)
      throws IOException {
    Work work = start(form, isGuarded);
    send("{'jsonrpc':'2.0','id':'first'," + call("write", title) + "}");
    while (work.count(title) == 0) {
      LockSupport.parkNanos(5_000_000);
    }
    send("{'jsonrpc':'2.0','method':'notifications/cancelled','params':{'requestId':'first'}}");
    // Messages are taken in order, so this answer shows that the cancellation has arrived.
    ask(call("read", "anything"));
    work.release(title);

    String answer;
    do {
      answer = ask(call("write", title));
    } while (answer.contains("still running"));

    assertThat(answer).contains("accepted");
    assertThat(work.count(title)).isEqualTo(writes);
    assertThat(ask(call("write", title))).contains("accepted");
    assertThat(work.count(title)).isEqualTo(writes + 1);
  }

  private Work start(String form, boolean isGuarded) throws IOException {
    Work work = ServerProcess.newWork();
    List<String> agent = isGuarded ? List.of("-javaagent:" + Jvm.AGENT) : List.of();
    server =
        new ProcessBuilder(ServerProcess.command(agent, work, form))
            .redirectError(ProcessBuilder.Redirect.DISCARD)
            .start();
    requests = new PrintWriter(server.outputWriter(), true);
    answers = server.inputReader();
    if (form.equals(ServerProcess.STDIO)) {
      ask(
          "'method':'initialize','params':{'protocolVersion':'2025-06-18','capabilities':{},'clientInfo':{'name':'host','version':'1'}}");
      send("{'jsonrpc':'2.0','method':'notifications/initialized'}");
    } else {
      meta = MODERN_META;
    }
    return work;
  }

  private String call(String tool, String subject) {
    return "'method':'tools/call','params':{'name':'%s','arguments':{'title':'%s'}%s}"
        .formatted(tool, subject, meta);
  }

  private String ask(String request) throws IOException {
    String id = "request " + ++lastId;
    send("{'jsonrpc':'2.0','id':'" + id + "'," + request + "}");
    String line;
    do {
      line = answers.readLine();
    } while (!line.contains('"' + id + '"'));
    return line;
  }

  private void send(String message) {
    requests.println(message.replace('\'', '"'));
  }
}
