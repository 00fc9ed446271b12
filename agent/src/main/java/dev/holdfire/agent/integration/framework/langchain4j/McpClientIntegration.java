package dev.holdfire.agent.integration.framework.langchain4j;

import static net.bytebuddy.matcher.ElementMatchers.isConstructor;
import static net.bytebuddy.matcher.ElementMatchers.named;
import static net.bytebuddy.matcher.ElementMatchers.namedOneOf;

import dev.holdfire.agent.config.IntegrationName;
import dev.holdfire.agent.integration.framework.McpUpkeepAdvice;
import dev.holdfire.agent.weave.hook.Hook;
import dev.holdfire.agent.weave.hook.Integration;
import java.util.List;

/** LangChain4j's own MCP client, which reports a timeout as an ordinary result. */
public final class McpClientIntegration implements Integration {
  static final String CLIENT = "dev.langchain4j.mcp.client.DefaultMcpClient";

  @Override
  public IntegrationName name() {
    return IntegrationName.LANGCHAIN4J_MCP;
  }

  @Override
  public String library() {
    return "langchain4j-mcp";
  }

  @Override
  public List<Hook> hooks() {
    return List.of(
        new Hook.Around(
            "dev.langchain4j.mcp.client.ToolSpecificationHelper",
            named("toolSpecificationListFromMcpResponse"),
            McpListingAdvice.Parsed.class),
        new Hook.Around(CLIENT, named("listTools"), McpListingAdvice.class),
        new Hook.Around(
            CLIENT,
            namedOneOf(
                "initialize",
                "startAutoHealthCheck",
                "checkHealth",
                "listTools",
                "listResources",
                "listResourceTemplates",
                "readResource",
                "listPrompts",
                "getPrompt",
                "close"),
            McpUpkeepAdvice.class),
        new Hook.Around(CLIENT, named("executeTool"), McpClientAdvice.class),
        builtIn("dev.langchain4j.mcp.protocol"),
        builtIn("dev.langchain4j.mcp.client.protocol"),
        new Hook.AtCall(
            CLIENT,
            named("executeTool"),
            Hook.When.INSTEAD,
            "get",
            McpClientAdvice.class,
            "await"));
  }

  private static Hook builtIn(String place) {
    return Hook.optional(
        new Hook.Around(
            place + ".McpCallToolRequest", isConstructor(), McpClientAdvice.Built.class));
  }
}
