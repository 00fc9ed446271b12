package dev.holdfire.it.langchain4j;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.it.harness.Fork;
import dev.holdfire.it.harness.ForkedTest;
import dev.holdfire.it.harness.Waits;
import dev.holdfire.it.turns.McpCases;
import dev.holdfire.it.turns.McpDesk;
import dev.holdfire.it.turns.Script;
import dev.langchain4j.mcp.McpToolProvider;
import dev.langchain4j.mcp.client.DefaultMcpClient;
import dev.langchain4j.mcp.client.transport.http.StreamableHttpMcpTransport;
import java.time.Duration;
import java.util.List;

class McpIT extends McpCases {
  private Duration timeout = Duration.ofMinutes(1);

  @Override
  protected void turn(Script script, Object tools, String conversation) {
    try (DefaultMcpClient client =
        new DefaultMcpClient.Builder()
            .transport(new StreamableHttpMcpTransport.Builder().url(server.url()).build())
            .toolExecutionTimeout(timeout)
            .autoHealthCheck(false)
            .build()) {
      Assistant.on(script)
          .toolProvider(McpToolProvider.builder().mcpClients(client).build())
          .build()
          .ask(conversation);
    }
  }

  @ForkedTest(bothWays = true)
  void aTimeoutThatReadsAsAResultIsALostAnswer() {
    timeout = Duration.ofMillis(200);
    List<String> told =
        turn(
            Script.of(
                ask("write", McpDesk.UNANSWERED),
                ask("write", McpDesk.UNANSWERED + " and reworded")));
    Waits.until(() -> server.calls() >= oneOr(2));
    assertThat(server.calls()).isEqualTo(oneOr(2));
    assertThat(told.get(0)).containsIgnoringCase("timeout");
    assertThat(told).hasSize(2).allMatch(text -> text.contains(LOST) == Fork.guarded());
  }
}
