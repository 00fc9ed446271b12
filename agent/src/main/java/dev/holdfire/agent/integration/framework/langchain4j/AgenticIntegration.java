package dev.holdfire.agent.integration.framework.langchain4j;

import static net.bytebuddy.matcher.ElementMatchers.named;

import dev.holdfire.agent.config.IntegrationName;
import dev.holdfire.agent.weave.hook.Hook;
import dev.holdfire.agent.weave.hook.Integration;
import java.util.List;
import net.bytebuddy.matcher.ElementMatchers;

/** The error handler's {@code retry()}, which runs an agent again whole. */
public final class AgenticIntegration implements Integration {
  private static final String EXECUTOR = "dev.langchain4j.agentic.internal.AgentExecutor";

  @Override
  public IntegrationName name() {
    return IntegrationName.LANGCHAIN4J_AGENTIC;
  }

  @Override
  public String library() {
    return "langchain4j-agentic";
  }

  @Override
  public List<Hook> hooks() {
    return List.of(
        new Hook.AtCall(
            EXECUTOR,
            ElementMatchers.any(),
            Hook.When.INSTEAD,
            "invoke",
            AgenticAdvice.class,
            "invoke"),
        new Hook.AtCall(
            EXECUTOR,
            named("handleAgentFailure"),
            Hook.When.INSTEAD,
            "handleError",
            AgenticAdvice.class,
            "handleError"),
        new Hook.Around(EXECUTOR, named("handleAgentFailure"), AgenticAdvice.class));
  }
}
