package dev.holdfire.agent.integration.framework.mcp;

import static net.bytebuddy.matcher.ElementMatchers.isConstructor;
import static net.bytebuddy.matcher.ElementMatchers.nameStartsWith;
import static net.bytebuddy.matcher.ElementMatchers.named;
import static net.bytebuddy.matcher.ElementMatchers.namedOneOf;
import static net.bytebuddy.matcher.ElementMatchers.takesArguments;

import dev.holdfire.agent.config.IntegrationName;
import dev.holdfire.agent.integration.framework.McpUpkeepAdvice;
import dev.holdfire.agent.weave.hook.Hook;
import dev.holdfire.agent.weave.hook.Integration;
import java.util.List;

/** The blocking clients and servers are thin layers over the reactive ones, which are hooked. */
public final class McpSdkIntegration implements Integration {

  private static final String SDK = "io.modelcontextprotocol.";
  private static final String CLIENT = SDK + "client.McpAsyncClient";
  private static final String SERVER = SDK + "server.McpAsyncServer";
  private static final String STATELESS_SERVER = SDK + "server.McpStatelessAsyncServer";
  private static final String MODERN_SERVER = SDK + "modern.server.McpServer";
  private static final String REQUESTER = SDK + "modern.client.%sClientRequester";
  private static final String SPRING_CALLBACK =
      "org.springframework.ai.mcp.annotation.method.tool.Abstract%sMcpToolMethodCallback";

  @Override
  public IntegrationName name() {
    return IntegrationName.MCP;
  }

  @Override
  public String library() {
    return "MCP Java SDK";
  }

  @Override
  public List<Hook> hooks() {
    return List.of(
        new Hook.Around(CLIENT, named("listTools"), ClientAdvice.Listed.class),
        new Hook.Around(CLIENT, named("callTool"), ClientAdvice.class),
        new Hook.Around(
            CLIENT,
            namedOneOf(
                "initialize",
                "ping",
                "listResources",
                "listResourceTemplates",
                "readResource",
                "listPrompts",
                "getPrompt",
                "completeCompletion",
                "closeGracefully"),
            UpkeepAdvice.class),
        new Hook.Around(CLIENT, named("close"), McpUpkeepAdvice.class),
        new Hook.Around(
            SDK + "modern.client.JsonRpcRequestSender", named("send"), UpkeepAdvice.Modern.class),
        caughtBySpring("Sync"),
        caughtBySpring("Async"),
        new Hook.Around(SDK + "spec.McpServerSession", named("handle"), CancellationAdvice.class),
        new Hook.Around(
            SDK + "spec.McpStreamableServerSession",
            named("accept").or(named("responseStream").and(takesArguments(2))),
            CancellationAdvice.class),
        handlerOf(SERVER, "handler"),
        built(SERVER),
        closed(SERVER),
        handlerOf(STATELESS_SERVER, "statelessHandler"),
        built(STATELESS_SERVER),
        closed(STATELESS_SERVER),
        built(MODERN_SERVER),
        closed(MODERN_SERVER),
        new Hook.Around(
            SDK + "modern.server.feature.SyncAdapters",
            named("call"),
            ModernServerAdvice.Blocking.class),
        new Hook.Around(
            SDK + "modern.server.transport.HttpServletMcpTransport",
            isConstructor(),
            HostingAdvice.Mounted.class),
        new Hook.Around(
            SDK + "modern.client.transport.StdioMcpClientTransport",
            isConstructor(),
            ModernClientAdvice.Spawned.class),
        new Hook.Around(
            SDK + "modern.client.ClientRequestFactory",
            named("listedTools"),
            ModernClientAdvice.Listed.class),
        new Hook.Around(
            SDK + "modern.client.ClientRequestFactory",
            named("toolCall"),
            ModernClientAdvice.Built.class),
        new Hook.Around(
            REQUESTER.formatted("Sync"),
            namedOneOf("callTool", "onceTool"),
            ModernClientAdvice.Blocking.class),
        new Hook.Around(
            REQUESTER.formatted("Async"),
            namedOneOf("callTool", "onceTool"),
            ModernClientAdvice.Reactive.class),
        new Hook.AtCall(
            SDK + "modern.server.feature.ToolsFeature",
            named("call"),
            Hook.When.INSTEAD,
            "handler",
            ModernServerAdvice.class,
            "handler"));
  }

  private static Hook caughtBySpring(String form) {
    return Hook.optional(
        new Hook.Around(
            SPRING_CALLBACK.formatted(form),
            named("create" + form + "ErrorResult"),
            CaughtErrorAdvice.class));
  }

  private static Hook built(String server) {
    return new Hook.Around(server, isConstructor(), HostingAdvice.Built.class);
  }

  private static Hook closed(String server) {
    return new Hook.Around(
        server, namedOneOf("close", "closeGracefully"), HostingAdvice.Closed.class);
  }

  private static Hook handlerOf(String server, String advice) {
    return new Hook.AtCall(
        server,
        nameStartsWith("lambda$toolsCallRequestHandler"),
        Hook.When.INSTEAD,
        "callHandler",
        ServerAdvice.class,
        advice);
  }
}
