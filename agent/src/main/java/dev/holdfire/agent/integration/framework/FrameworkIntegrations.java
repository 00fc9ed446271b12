package dev.holdfire.agent.integration.framework;

import dev.holdfire.agent.config.Settings;
import dev.holdfire.agent.integration.framework.adk.AdkIntegration;
import dev.holdfire.agent.integration.framework.langchain4j.AgenticIntegration;
import dev.holdfire.agent.integration.framework.langchain4j.EarlyServiceIntegration;
import dev.holdfire.agent.integration.framework.langchain4j.LangChain4jIntegration;
import dev.holdfire.agent.integration.framework.langchain4j.McpClientIntegration;
import dev.holdfire.agent.integration.framework.langchain4j.McpMetaIntegration;
import dev.holdfire.agent.integration.framework.langchain4j.QuarkusIntegration;
import dev.holdfire.agent.integration.framework.mcp.McpSdkIntegration;
import dev.holdfire.agent.integration.framework.springai.SpringAiIntegration;
import dev.holdfire.agent.weave.hook.Integration;
import java.util.List;

/** Agent frameworks and MCP. */
public final class FrameworkIntegrations {
  private FrameworkIntegrations() {}

  public static List<Integration> all(Settings settings) {
    return List.of(
        new LangChain4jIntegration(),
        new EarlyServiceIntegration(),
        new QuarkusIntegration(),
        new AgenticIntegration(),
        new McpClientIntegration(),
        new McpMetaIntegration(),
        new SpringAiIntegration(),
        new McpSdkIntegration(),
        new AdkIntegration(),
        new InferenceIntegration());
  }
}
