package dev.holdfire.agent.integration.framework.mcp;

import static net.bytebuddy.matcher.ElementMatchers.nameStartsWith;
import static net.bytebuddy.matcher.ElementMatchers.named;
import static net.bytebuddy.matcher.ElementMatchers.namedOneOf;

import dev.holdfire.agent.config.IntegrationName;
import dev.holdfire.agent.weave.hook.Hook;
import dev.holdfire.agent.weave.hook.Integration;
import java.util.List;

/** The blocking clients and servers are thin layers over the reactive ones, which are hooked. */
public final class McpSdkIntegration implements Integration {

  private static final String SDK = "io.modelcontextprotocol.";
  private static final String CLIENT = SDK + "client.McpAsyncClient";
  private static final String REQUESTER = SDK + "modern.client.%sClientRequester";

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
        handlerOf("McpAsyncServer", "handler"),
        handlerOf("McpStatelessAsyncServer", "statelessHandler"),
        new Hook.Around(
            SDK + "modern.client.ClientRequestFactory",
            named("listedTools"),
            ModernClientAdvice.Listed.class),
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

  private static Hook handlerOf(String server, String advice) {
    return new Hook.AtCall(
        SDK + "server." + server,
        nameStartsWith("lambda$toolsCallRequestHandler"),
        Hook.When.INSTEAD,
        "callHandler",
        ServerAdvice.class,
        advice);
  }
}
