package dev.holdfire.agent.integration.framework.langchain4j;

import static net.bytebuddy.matcher.ElementMatchers.any;
import static net.bytebuddy.matcher.ElementMatchers.named;
import static net.bytebuddy.matcher.ElementMatchers.namedOneOf;
import static net.bytebuddy.matcher.ElementMatchers.not;
import static net.bytebuddy.matcher.ElementMatchers.takesArgument;
import static net.bytebuddy.matcher.ElementMatchers.takesArguments;

import dev.holdfire.agent.config.IntegrationName;
import dev.holdfire.agent.weave.hook.Hook;
import dev.holdfire.agent.weave.hook.Integration;
import java.util.List;
import net.bytebuddy.description.method.MethodDescription;
import net.bytebuddy.matcher.ElementMatcher;

/** The error handler's {@code retry()}, which runs an agent again whole. */
public final class AgenticIntegration implements Integration {
  private static final String INTERNAL = "dev.langchain4j.agentic.internal.";
  private static final String EXECUTOR = INTERNAL + "AgentExecutor";
  private static final ElementMatcher<MethodDescription> INVOKE_OF_1_10 =
      takesArguments(3)
          .and(takesArgument(0, named("dev.langchain4j.agentic.scope.DefaultAgenticScope")));

  /** In 1.4 {@code execute} calls the handler itself. */
  private static final ElementMatcher<MethodDescription> HANDLING =
      namedOneOf("handleAgentFailure", "execute");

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
        Hook.optional(
            new Hook.AtCall(
                EXECUTOR, any(), Hook.When.INSTEAD, "invoke", AgenticAdvice.class, "invoke")),
        Hook.optional(
            new Hook.Around(
                INTERNAL + "AgentInvoker",
                named("invoke").and(not(INVOKE_OF_1_10)),
                AgenticAdvice.EarlyInvoke.class)),
        new Hook.AtCall(
            EXECUTOR,
            HANDLING,
            Hook.When.INSTEAD,
            "handleError",
            AgenticAdvice.class,
            "handleError"),
        new Hook.Around(EXECUTOR, HANDLING, AgenticAdvice.class));
  }
}
