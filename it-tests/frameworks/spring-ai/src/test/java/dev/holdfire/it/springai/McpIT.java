package dev.holdfire.it.springai;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.it.harness.Fork;
import dev.holdfire.it.harness.ForkedTest;
import dev.holdfire.it.turns.McpCases;
import dev.holdfire.it.turns.McpDesk;
import dev.holdfire.it.turns.Script;
import io.modelcontextprotocol.client.McpAsyncClient;
import io.modelcontextprotocol.client.McpClient;
import io.modelcontextprotocol.client.McpSyncClient;
import io.modelcontextprotocol.client.transport.HttpClientStreamableHttpTransport;
import java.util.List;
import java.util.Map;
import org.springframework.ai.mcp.AsyncMcpToolCallbackProvider;
import org.springframework.ai.mcp.SyncMcpToolCallbackProvider;
import org.springframework.ai.tool.ToolCallback;

@SuppressWarnings({"deprecation", "removal"}) // The one way that both versions have.
class McpIT extends McpCases {
  @Override
  protected void turn(Script script, Object tools, String conversation) {
    try (McpSyncClient client = McpClient.sync(transport()).build()) {
      client.initialize();
      ToolCallback[] callbacks =
          SyncMcpToolCallbackProvider.builder().mcpClients(client).build().getToolCallbacks();
      assertThat(
              ScriptedModel.prompt(script, conversation).toolCallbacks(callbacks).call().content())
          .isEqualTo("done");
    }
  }

  private HttpClientStreamableHttpTransport transport() {
    return HttpClientStreamableHttpTransport.builder(server.url()).build();
  }

  @ForkedTest(bothWays = true)
  void anAsyncCallbackOfAStreamIsOneInvocationAndHaltsItsRewording() {
    McpAsyncClient client = McpClient.async(transport()).build();
    client.initialize().block();
    Script script =
        Script.of(ask("write", McpDesk.DROPPED), ask("write", McpDesk.DROPPED + " and reworded"));
    ScriptedModel.prompt(script, null)
        .toolCallbacks(
            AsyncMcpToolCallbackProvider.builder().mcpClients(client).build().getToolCallbacks())
        .stream()
        .content()
        .blockLast();
    client.close();
    assertThat(server.calls()).isEqualTo(oneOr(2));
    assertThat(script.told()).hasSize(2).allMatch(text -> text.contains(LOST) == Fork.guarded());
    assertThat(Fork.log().lines().filter(line -> line.contains("attempt 1 failed")))
        .hasSize(Fork.guarded() ? 1 : 0);
  }

  @ForkedTest
  void usersWhoseToolContextsDifferDoNotBlockEachOther() {
    try (McpSyncClient client = McpClient.sync(transport()).build()) {
      client.initialize();
      ToolCallback[] callbacks =
          SyncMcpToolCallbackProvider.builder().mcpClients(client).build().getToolCallbacks();
      for (String user : List.of("ann", "bob", "ann")) {
        ScriptedModel.prompt(Script.of(ask("write", McpDesk.DROPPED)), null)
            .toolCallbacks(callbacks)
            .toolContext(Map.of("user", user))
            .call()
            .content();
      }
    }
    assertThat(server.calls()).isEqualTo(2);
  }
}
