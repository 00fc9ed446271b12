package dev.holdfire.it.langchain4j;

import dev.holdfire.it.turns.McpDesk;
import dev.holdfire.it.turns.McpKeyCases;
import dev.langchain4j.agent.tool.ToolExecutionRequest;
import dev.langchain4j.mcp.client.DefaultMcpClient;
import dev.langchain4j.mcp.client.transport.http.StreamableHttpMcpTransport;

class McpKeysIT extends McpKeyCases {
  @Override
  protected String call(McpDesk server, String tool, String title) {
    try (DefaultMcpClient client =
        new DefaultMcpClient.Builder()
            .transport(new StreamableHttpMcpTransport.Builder().url(server.url()).build())
            .autoHealthCheck(false)
            .build()) {
      client.listTools();
      Object result =
          client.executeTool(
              ToolExecutionRequest.builder()
                  .name(tool)
                  .arguments("{\"title\":\"" + title + "\"}")
                  .build());
      // Early versions return the text itself.
      return result instanceof String text
          ? text
          : (String) result.getClass().getMethod("resultText").invoke(result);
    } catch (ReflectiveOperationException unknownResult) {
      throw new LinkageError("The result has no text", unknownResult);
    }
  }
}
