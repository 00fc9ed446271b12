package dev.holdfire.it.older;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.holdfire.it.harness.Jdk;
import dev.langchain4j.agent.tool.ToolExecutionRequest;
import dev.langchain4j.mcp.client.DefaultMcpClient;
import dev.langchain4j.mcp.client.transport.stdio.StdioMcpTransport;
import io.modelcontextprotocol.client.McpClient;
import io.modelcontextprotocol.client.transport.ServerParameters;
import io.modelcontextprotocol.client.transport.StdioClientTransport;
import io.modelcontextprotocol.server.McpServer;
import io.modelcontextprotocol.server.transport.StdioServerTransportProvider;
import io.modelcontextprotocol.spec.McpSchema;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;

/** An MCP server on standard input and output, and a call to it from each client. */
final class McpShop {
  private static final String TOOL = "order";
  private static final Duration PATIENT = Duration.ofMinutes(1);

  private McpShop() {}

  public static void main(String[] arguments) {
    var transport = new StdioServerTransportProvider(new ObjectMapper(), System.in, System.out);
    System.setOut(System.err);
    AtomicInteger orders = new AtomicInteger();
    McpServer.sync(transport)
        .tool(
            new McpSchema.Tool(TOOL, "Orders tea", "{\"type\":\"object\"}"),
            (exchange, given) ->
                new McpSchema.CallToolResult(
                    "order " + Tools.write(orders::incrementAndGet), false))
        .build();
  }

  static String throughTheSdk() {
    List<String> command = command();
    ServerParameters server =
        ServerParameters.builder(command.get(0)).args(command.subList(1, command.size())).build();
    StdioClientTransport transport = new StdioClientTransport(server);
    // The server's agent has the same to say as this one, which must say it once.
    transport.setStdErrorHandler(line -> {});
    try (var client =
        McpClient.sync(transport).requestTimeout(PATIENT).initializationTimeout(PATIENT).build()) {
      client.initialize();
      client.listTools();
      var result = client.callTool(new McpSchema.CallToolRequest(TOOL, Map.of()));
      return ((McpSchema.TextContent) result.content().get(0)).text();
    }
  }

  static String throughLangChain4j() throws Exception {
    var transport = new StdioMcpTransport.Builder().command(command()).build();
    try (var client =
        new DefaultMcpClient.Builder()
            .transport(transport)
            .initializationTimeout(PATIENT)
            .build()) {
      client.listTools();
      return client.executeTool(ToolExecutionRequest.builder().name(TOOL).arguments("{}").build());
    }
  }

  /** The server runs under the agent if this JVM does. */
  private static List<String> command() {
    List<String> command = new ArrayList<>();
    command.add(Jdk.current().home().resolve("bin/java").toString());
    command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), McpShop.class.getName()));
    return command;
  }
}
