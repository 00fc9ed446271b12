package dev.holdfire.it.mcp;

import io.modelcontextprotocol.modern.McpSchema.CallToolResult;
import io.modelcontextprotocol.modern.McpSchema.ElicitResult;
import io.modelcontextprotocol.modern.McpSchema.TextContent;
import io.modelcontextprotocol.modern.client.McpClient;
import io.modelcontextprotocol.modern.client.McpSyncClient;
import io.modelcontextprotocol.modern.client.transport.HttpClientMcpTransport;
import java.util.Map;

/** A client of the SDK's second API, which says yes to every question. */
final class ModernCaller implements Caller {
  final McpSyncClient client;

  ModernCaller(ServerProcess server) {
    client =
        McpClient.sync(HttpClientMcpTransport.builder(server.url("modern")).build())
            .formElicitation(question -> ElicitResult.accept(Map.of()))
            .build();
    client.tools().list();
  }

  @Override
  public String send(String tool, Map<String, Object> arguments) {
    CallToolResult result = client.tool(tool).arguments(arguments).call();
    return (Boolean.TRUE.equals(result.isError()) ? ERROR_RESULT : "")
        + ((TextContent) result.content().get(0)).text();
  }

  @Override
  public void close() {}
}
