package dev.holdfire.it.mcp;

import dev.holdfire.it.harness.Fork;
import io.modelcontextprotocol.client.McpClient;
import io.modelcontextprotocol.client.McpSyncClient;
import io.modelcontextprotocol.spec.McpClientTransport;
import io.modelcontextprotocol.spec.McpSchema.CallToolRequest;
import io.modelcontextprotocol.spec.McpSchema.CallToolResult;
import io.modelcontextprotocol.spec.McpSchema.TextContent;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;

/** One session with a server, in whichever API. It gives a result's text, or else the error. */
interface Caller extends AutoCloseable {
  String ERROR_RESULT = "isError: ";

  String send(String tool, Map<String, Object> arguments, Map<String, Object> meta);

  default String send(String tool, Map<String, Object> arguments) {
    return send(tool, arguments, Map.of());
  }

  @Override
  void close();

  default String call(String tool, String title) {
    return call(tool, title, Map.of());
  }

  default String call(String tool, String title, Map<String, Object> meta) {
    try {
      return send(tool, Map.of("title", title), meta);
    } catch (RuntimeException error) {
      return error.toString();
    }
  }

  static Caller of(ServerProcess server, String form) {
    return form.equals("modern")
        ? new ModernCaller(server)
        : of(server.transport(form), Duration.ofMinutes(1));
  }

  static Caller of(McpClientTransport transport, Duration timeout) {
    McpSyncClient client =
        McpClient.sync(transport)
            .requestTimeout(timeout)
            .initializationTimeout(Duration.ofMinutes(1))
            .build();
    client.listTools();
    return new Caller() {
      @Override
      public String send(String tool, Map<String, Object> arguments, Map<String, Object> meta) {
        Map<String, Object> withToken = new HashMap<>(meta);
        withToken.put("progressToken", Fork.unique());
        CallToolResult result =
            client.callTool(
                CallToolRequest.builder(tool).arguments(arguments).meta(withToken).build());
        return (Boolean.TRUE.equals(result.isError()) ? ERROR_RESULT : "")
            + ((TextContent) result.content().get(0)).text();
      }

      @Override
      public void close() {
        client.close();
      }
    };
  }
}
