package dev.holdfire.it.mcp;

import dev.holdfire.IdempotencyKey;
import dev.holdfire.Mutating;
import dev.holdfire.ReadOnly;
import io.modelcontextprotocol.json.McpJsonDefaults;
import io.modelcontextprotocol.server.McpServer;
import io.modelcontextprotocol.server.McpServerFeatures.AsyncToolSpecification;
import io.modelcontextprotocol.server.McpServerFeatures.SyncToolSpecification;
import io.modelcontextprotocol.server.McpStatelessServerFeatures;
import io.modelcontextprotocol.server.transport.HttpServletSseServerTransportProvider;
import io.modelcontextprotocol.server.transport.HttpServletStatelessServerTransport;
import io.modelcontextprotocol.server.transport.HttpServletStreamableServerTransportProvider;
import io.modelcontextprotocol.server.transport.StdioServerTransportProvider;
import io.modelcontextprotocol.spec.McpSchema;
import io.modelcontextprotocol.spec.McpSchema.CallToolRequest;
import io.modelcontextprotocol.spec.McpSchema.CallToolResult;
import io.modelcontextprotocol.spec.McpSchema.ToolAnnotations;
import jakarta.servlet.http.HttpServlet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.springframework.ai.mcp.annotation.McpMeta;
import org.springframework.ai.mcp.annotation.McpProgressToken;
import org.springframework.ai.mcp.annotation.McpTool;
import org.springframework.ai.mcp.annotation.context.McpSyncRequestContext;
import org.springframework.ai.mcp.annotation.provider.tool.SyncMcpToolProvider;
import reactor.core.publisher.Mono;

/** The servers of the SDK's first API. */
public final class ClassicServers {
  private final Work work;

  ClassicServers(Work work) {
    this.work = work;
  }

  /** Its default hints say that it writes, and the annotation wins. */
  @ReadOnly
  @McpTool(name = "annotated_read", description = "d")
  public String annotatedRead(String title) {
    return work.on(Map.of("title", title));
  }

  @Mutating
  @McpTool(name = "annotated_write", description = "d")
  public String annotatedWrite(
      @IdempotencyKey String key,
      String title,
      McpSyncRequestContext context,
      @McpProgressToken String progress) {
    return work.on(Map.of("title", title));
  }

  @Mutating
  @McpTool(name = "write_with_meta", description = "d")
  public String writeWithMeta(String title, McpMeta meta) {
    return work.on(Map.of("title", title));
  }

  @Mutating
  @McpTool(name = "write_with_context", description = "d")
  public String writeWithContext(String title, McpSyncRequestContext context) {
    return work.on(Map.of("title", title));
  }

  /** Spring AI turns what it throws into an error result. */
  @McpTool(name = "spring_write", description = "d")
  public String springWrite(String title) {
    return work.on(Map.of("title", title));
  }

  @Mutating
  String file(String title) {
    return work.on(Map.of("title", title));
  }

  void serveStdio() {
    McpServer.sync(new StdioServerTransportProvider(McpJsonDefaults.getMapper()))
        .tools(blockingTools())
        .build();
  }

  HttpServlet sync() {
    var transport = HttpServletStreamableServerTransportProvider.builder().build();
    McpServer.sync(transport).tools(blockingTools()).build();
    return transport;
  }

  @SuppressWarnings("deprecation") // Servers in use still speak it.
  HttpServlet sse() {
    var transport =
        HttpServletSseServerTransportProvider.builder()
            .baseUrl("/sse")
            .messageEndpoint("/message")
            .build();
    McpServer.sync(transport).tools(blockingTools()).build();
    return transport;
  }

  HttpServlet async() {
    var transport = HttpServletStreamableServerTransportProvider.builder().build();
    McpServer.async(transport)
        .tools(
            definitions()
                .map(
                    tool ->
                        new AsyncToolSpecification(
                            tool,
                            (exchange, request) ->
                                Mono.fromFuture(
                                    () ->
                                        CompletableFuture.supplyAsync(
                                            () -> call(request),
                                            task -> new Thread(task).start()))))
                .toList())
        .build();
    return transport;
  }

  HttpServlet stateless() {
    var transport = HttpServletStatelessServerTransport.builder().build();
    McpServer.sync(transport)
        .tools(
            definitions()
                .map(
                    tool ->
                        new McpStatelessServerFeatures.SyncToolSpecification(
                            tool, (context, request) -> call(request)))
                .toList())
        .build();
    return transport;
  }

  /** It has no hints, and the write inside it knows nothing of the request. */
  private SyncToolSpecification delegate() {
    return new SyncToolSpecification(
        McpSchema.Tool.builder("delegate", Work.SCHEMA).build(),
        (exchange, request) ->
            CallToolResult.builder()
                .addTextContent(file((String) request.arguments().get("title")))
                .build());
  }

  private List<SyncToolSpecification> blockingTools() {
    return Stream.of(
            Stream.of(delegate()),
            definitions()
                .map(tool -> new SyncToolSpecification(tool, (exchange, request) -> call(request))),
            new SyncMcpToolProvider(List.of(this)).getToolSpecifications().stream())
        .flatMap(tools -> tools)
        .toList();
  }

  private CallToolResult call(CallToolRequest request) {
    return CallToolResult.builder().addTextContent(work.on(request.arguments())).build();
  }

  private static Stream<McpSchema.Tool> definitions() {
    return Work.TOOLS.stream()
        .map(
            tool ->
                McpSchema.Tool.builder(tool.name(), Work.SCHEMA)
                    .annotations(new ToolAnnotations(null, tool.readOnly(), null, null, null, null))
                    .build());
  }
}
