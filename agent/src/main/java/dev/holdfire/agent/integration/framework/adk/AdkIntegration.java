package dev.holdfire.agent.integration.framework.adk;

import static net.bytebuddy.matcher.ElementMatchers.nameStartsWith;
import static net.bytebuddy.matcher.ElementMatchers.named;
import static net.bytebuddy.matcher.ElementMatchers.takesArguments;

import dev.holdfire.agent.config.IntegrationName;
import dev.holdfire.agent.weave.hook.Hook;
import dev.holdfire.agent.weave.hook.Integration;
import java.util.List;

/** Function and MCP tools. An MCP tool's own retry is RxJava's, and its calls are the MCP SDK's. */
public final class AdkIntegration implements Integration {
  private static final String FUNCTIONS = "com.google.adk.flows.llmflows.Functions";

  @Override
  public IntegrationName name() {
    return IntegrationName.GOOGLE_ADK;
  }

  @Override
  public String library() {
    return "Google ADK";
  }

  @Override
  public List<Hook> hooks() {
    return List.of(
        new Hook.Around(
            FUNCTIONS,
            nameStartsWith("handleFunctionCalls").and(takesArguments(4)),
            TurnAdvice.class),
        new Hook.Around(
            "com.google.adk.agents.BaseAgent", named("runAsync"), TurnAdvice.Running.class),
        new Hook.AtCall(
            FUNCTIONS,
            named("callTool"),
            Hook.When.INSTEAD,
            "runAsync",
            ToolAdvice.class,
            "runAsync"),
        new Hook.Around(FUNCTIONS, named("buildResponseEvent"), ToolAdvice.Responding.class),
        new Hook.AtCall(
            "com.google.adk.tools.FunctionTool",
            named("call"),
            Hook.When.INSTEAD,
            "invoke",
            ToolAdvice.class,
            "invoke"));
  }
}
