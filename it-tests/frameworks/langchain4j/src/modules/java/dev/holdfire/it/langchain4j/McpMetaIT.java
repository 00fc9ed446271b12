package dev.holdfire.it.langchain4j;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.holdfire.RepeatBlockedException;
import dev.holdfire.it.harness.Fork;
import dev.holdfire.it.harness.ForkedTest;
import dev.holdfire.it.turns.McpDesk;
import dev.langchain4j.agent.tool.ToolExecutionRequest;
import dev.langchain4j.mcp.client.DefaultMcpClient;
import dev.langchain4j.mcp.client.transport.http.StreamableHttpMcpTransport;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;

/** The MCP client's supplier of {@code _meta}, which came with 1.13. */
class McpMetaIT implements AutoCloseable {
  private final McpDesk server = new McpDesk();
  private final AtomicInteger supplied = new AtomicInteger();
  private volatile String user = "nobody";
  private final DefaultMcpClient client =
      DefaultMcpClient.builder()
          .transport(StreamableHttpMcpTransport.builder().url(server.url()).build())
          .metaSupplier(call -> Map.of("userId", user, "traceparent", supplied.incrementAndGet()))
          .autoHealthCheck(false)
          .build();

  @Override
  public void close() {
    client.close();
    server.close();
  }

  private String write(String caller, String title) {
    user = caller;
    return client
        .executeTool(
            ToolExecutionRequest.builder()
                .name("write")
                .arguments("{\"title\":\"" + title + "\"}")
                .build())
        .resultText();
  }

  @ForkedTest(bothWays = true)
  void aLostWriteIsHeldForItsUserAlone() {
    client.listTools();
    supplied.set(0);
    List<Throwable> errors =
        List.of("ann", "bob", "ann").stream()
            .map(caller -> catchThrowable(() -> write(caller, McpDesk.DROPPED)))
            .toList();
    assertThat(server.calls()).isEqualTo(Fork.guarded() ? 2 : 3);
    assertThat(errors.get(2).getCause() instanceof RepeatBlockedException)
        .isEqualTo(Fork.guarded());
    assertThat(supplied).hasValue(3);
  }

  @ForkedTest(settings = "tool.write.dedupe=1h")
  void aResultIsReplayedToItsUserAlone() {
    client.listTools();
    for (String caller : List.of("ann", "bob", "ann")) {
      assertThat(write(caller, "order")).isEqualTo("accepted");
    }
    assertThat(server.calls()).isEqualTo(2);
  }
}
