package dev.holdfire.it.mcp;

import io.modelcontextprotocol.json.McpJsonDefaults;
import io.modelcontextprotocol.modern.McpSchema;
import io.modelcontextprotocol.modern.McpSchema.CallToolOutcome;
import io.modelcontextprotocol.modern.McpSchema.CallToolRequest;
import io.modelcontextprotocol.modern.McpSchema.CallToolResult;
import io.modelcontextprotocol.modern.McpSchema.ElicitFormRequest;
import io.modelcontextprotocol.modern.McpSchema.InputRequiredResult;
import io.modelcontextprotocol.modern.McpSchema.TextContent;
import io.modelcontextprotocol.modern.McpSchema.ToolAnnotations;
import io.modelcontextprotocol.modern.server.McpRequestContext;
import io.modelcontextprotocol.modern.server.McpServer;
import io.modelcontextprotocol.modern.server.McpSyncResponse;
import io.modelcontextprotocol.modern.server.feature.McpSyncTool;
import io.modelcontextprotocol.modern.server.feature.McpSyncToolRepository;
import io.modelcontextprotocol.modern.server.feature.ToolsFeature;
import io.modelcontextprotocol.modern.server.feature.ToolsPage;
import io.modelcontextprotocol.modern.server.transport.HttpServletMcpTransport;
import io.modelcontextprotocol.modern.server.transport.StdioMcpTransport;
import jakarta.servlet.http.HttpServlet;
import java.util.Map;

/**
 * A server of the SDK's second API. A title may make it ask five questions, or answer with a
 * stream.
 */
record ModernServer(Work work) implements McpSyncToolRepository {
  static final String ASKS = "asks ";
  static final String STREAMS = "streams ";
  static final int QUESTIONS = 5;

  HttpServlet servlet() {
    return HttpServletMcpTransport.builder(server()).build();
  }

  void serveStdio() {
    new StdioMcpTransport(server(), McpJsonDefaults.getMapper()).start().block();
  }

  private McpServer server() {
    return McpServer.builder()
        .serverInfo(McpSchema.Implementation.builder("desk", "1").build())
        .feature(ToolsFeature.ofSync(this))
        .build();
  }

  @Override
  public ToolsPage list(McpRequestContext context, String cursor) {
    return ToolsPage.of(Work.TOOLS.stream().map(ModernServer::definition).toList());
  }

  @Override
  public McpSyncTool find(McpRequestContext context, String name) {
    Work.Hinted tool =
        Work.TOOLS.stream().filter(known -> known.name().equals(name)).findFirst().orElseThrow();
    return McpSyncTool.of(
        definition(tool),
        (unused, request) ->
            ((String) request.arguments().get("title")).startsWith(STREAMS)
                ? McpSyncResponse.streaming(notifier -> call(request))
                : McpSyncResponse.result(call(request)));
  }

  private CallToolOutcome call(CallToolRequest request) {
    int answered =
        request.inputResponses() == null
            ? 0
            : Integer.parseInt(request.inputResponses().keySet().iterator().next());
    if (((String) request.arguments().get("title")).startsWith(ASKS) && answered < QUESTIONS) {
      return InputRequiredResult.builder()
          .elicit(
              String.valueOf(answered + 1),
              ElicitFormRequest.builder("Sure?", Map.of("type", "object", "properties", Map.of()))
                  .build())
          .build();
    }
    return CallToolResult.builder()
        .addContent(TextContent.builder(work.on(request.arguments())).build())
        .build();
  }

  private static McpSchema.Tool definition(Work.Hinted tool) {
    return McpSchema.Tool.builder(tool.name(), Work.SCHEMA)
        .annotations(new ToolAnnotations(null, tool.readOnly(), null, null, null))
        .build();
  }
}
