package dev.holdfire.it.mcp;

import dev.holdfire.it.turns.McpDesk;
import dev.holdfire.it.turns.McpKeyCases;
import io.modelcontextprotocol.modern.McpSchema.TextContent;
import io.modelcontextprotocol.modern.client.McpClient;
import io.modelcontextprotocol.modern.client.transport.HttpClientMcpTransport;
import java.util.Map;

class ModernClientKeysIT extends McpKeyCases {
  private int calls;

  /** The blocking and the asynchronous client take turns. */
  @Override
  protected String call(McpDesk server, String tool, String title) {
    var transport = HttpClientMcpTransport.builder(server.url()).build();
    if (calls++ % 2 == 0) {
      return new ModernCaller(transport).send(tool, Map.of("title", title));
    }
    var client = McpClient.async(transport).build();
    client.tools().list().block();
    var result = client.tool(tool).arguments(Map.of("title", title)).call().block();
    return ((TextContent) result.content().get(0)).text();
  }
}
