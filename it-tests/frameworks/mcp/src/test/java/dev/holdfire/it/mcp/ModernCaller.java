package dev.holdfire.it.mcp;

import io.modelcontextprotocol.modern.McpSchema.CallToolResult;
import io.modelcontextprotocol.modern.McpSchema.ElicitResult;
import io.modelcontextprotocol.modern.McpSchema.TextContent;
import io.modelcontextprotocol.modern.client.McpClient;
import io.modelcontextprotocol.modern.client.McpSyncClient;
import io.modelcontextprotocol.modern.client.transport.HttpClientMcpTransport;
import io.modelcontextprotocol.modern.client.transport.McpClientTransport;
import io.modelcontextprotocol.modern.client.transport.StdioMcpClientTransport;
import java.util.Map;

/** A client of the SDK's second API, which says yes to every question. */
final class ModernCaller implements Caller {
  final McpSyncClient client;
  private final McpClientTransport transport;

  ModernCaller(ServerProcess server) {
    this(HttpClientMcpTransport.builder(server.url("modern")).build());
  }

  ModernCaller(McpClientTransport transport) {
    this.transport = transport;
    client =
        McpClient.sync(transport)
            .formElicitation(question -> ElicitResult.accept(Map.of()))
            .build();
    client.tools().list();
  }

  @Override
  public String send(String tool, Map<String, Object> arguments, Map<String, Object> meta) {
    CallToolResult result = client.tool(tool).arguments(arguments).meta(meta).call();
    return (Boolean.TRUE.equals(result.isError()) ? ERROR_RESULT : "")
        + ((TextContent) result.content().get(0)).text();
  }

  @Override
  public void close() {
    if (transport instanceof StdioMcpClientTransport process) {
      process.close();
    }
  }
}
