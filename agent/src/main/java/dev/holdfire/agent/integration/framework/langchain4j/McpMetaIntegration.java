package dev.holdfire.agent.integration.framework.langchain4j;

import static net.bytebuddy.matcher.ElementMatchers.named;

import dev.holdfire.agent.config.IntegrationName;
import dev.holdfire.agent.weave.hook.Hook;
import dev.holdfire.agent.weave.hook.Integration;
import java.util.List;
import net.bytebuddy.description.type.TypeDescription;

/** The {@code _meta} that LangChain4j's MCP client gets from the application, from 1.13. */
public final class McpMetaIntegration implements Integration {
  static final String SUPPLIER = "metaSupplier";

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
        new Hook.AtCall(
            McpClientIntegration.CLIENT,
            named("executeTool"),
            Hook.When.INSTEAD,
            "executeOperationWithResponse",
            McpClientAdvice.class,
            "send"));
  }

  @Override
  public boolean appliesTo(TypeDescription client) {
    return !client.getDeclaredFields().filter(named(SUPPLIER)).isEmpty();
  }
}
