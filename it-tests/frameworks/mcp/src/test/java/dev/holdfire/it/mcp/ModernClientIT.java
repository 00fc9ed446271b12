package dev.holdfire.it.mcp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.holdfire.RepeatBlockedException;
import dev.holdfire.it.harness.Fork;
import dev.holdfire.it.harness.ForkedTest;
import io.modelcontextprotocol.modern.McpSchema.CallToolOutcome;
import io.modelcontextprotocol.modern.McpSchema.ElicitResult;
import io.modelcontextprotocol.modern.McpSchema.InputRequiredResult;
import io.modelcontextprotocol.modern.client.McpAsyncClient;
import io.modelcontextprotocol.modern.client.McpClient;
import io.modelcontextprotocol.modern.client.McpSyncClient;
import io.modelcontextprotocol.modern.client.transport.HttpClientMcpTransport;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Tag;

/** The agent is in the JVM of a client of the SDK's second API. */
@Tag("slow")
class ModernClientIT {
  private final String title = Fork.unique();
  private final String hanging = title + Work.HANGS;

  @ForkedTest(bothWays = true)
  void aWriteThatTimedOutIsRefused() {
    ServerProcess server = ClientIT.Shared.SERVER;
    ModernCaller caller = new ModernCaller(server);
    McpAsyncClient async =
        McpClient.async(HttpClientMcpTransport.builder(server.url("modern")).build()).build();
    async.tools().list().block();
    ClientIT.abandon(
        async.tool("write").arguments(Map.of("title", hanging)).call(), server.work, hanging);
    Throwable second =
        catchThrowable(
            () ->
                caller
                    .client
                    .tool("write")
                    .arguments(Map.of("title", hanging))
                    .roundTimeout(Duration.ofSeconds(2))
                    .call());
    assertThat(second instanceof RepeatBlockedException).isEqualTo(Fork.guarded());
    ClientIT.assertReached(server.work, hanging, Fork.guarded() ? 1 : 2);
    assertThat(caller.call("write", title)).isEqualTo("accepted");
  }

  @ForkedTest(bothWays = true)
  void roundsOfInputAreNoRepeats() {
    ModernCaller caller = new ModernCaller(ClientIT.Shared.SERVER);
    assertThat(caller.call("write", ModernServer.ASKS + title)).isEqualTo("accepted");
    McpSyncClient.ToolSpec call =
        caller.client.tool("write").arguments(Map.of("title", ModernServer.ASKS + title));
    CallToolOutcome outcome = call.callOnce();
    while (outcome instanceof InputRequiredResult question) {
      outcome =
          call.inputResponses(
                  Map.of(
                      question.inputRequests().keySet().iterator().next(),
                      ElicitResult.accept(Map.of())))
              .callOnce();
    }
    assertThat(ClientIT.Shared.SERVER.work.count(ModernServer.ASKS + title)).isEqualTo(2);
  }
}
