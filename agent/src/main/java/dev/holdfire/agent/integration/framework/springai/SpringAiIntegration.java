package dev.holdfire.agent.integration.framework.springai;

import static net.bytebuddy.matcher.ElementMatchers.named;
import static net.bytebuddy.matcher.ElementMatchers.namedOneOf;

import dev.holdfire.agent.config.IntegrationName;
import dev.holdfire.agent.weave.hook.Hook;
import dev.holdfire.agent.weave.hook.Integration;
import java.util.List;
import java.util.Set;
import net.bytebuddy.matcher.ElementMatchers;

/** The tool calling manager, which serves {@code call} and {@code stream} in 1.1 and 2.0 alike. */
public final class SpringAiIntegration implements Integration {

  private static final String MANAGER =
      "org.springframework.ai.model.tool.DefaultToolCallingManager";
  private static final String CLIENT = "org.springframework.ai.chat.client.DefaultChatClient";
  private static final String ADVISORS = "org.springframework.ai.chat.client.advisor.";
  private static final String VALIDATION = ADVISORS + "StructuredOutputValidationAdvisor";

  @Override
  public IntegrationName name() {
    return IntegrationName.SPRING_AI;
  }

  @Override
  public String library() {
    return "Spring AI";
  }

  @Override
  public Set<String> optionalTypes() {
    return Set.of(VALIDATION);
  }

  @Override
  public List<Hook> hooks() {
    return List.of(
        new Hook.Around(MANAGER, named("executeToolCalls"), ManagerAdvice.class),
        new Hook.AtCall(
            MANAGER, ElementMatchers.any(), Hook.When.INSTEAD, "call", ManagerAdvice.class, "call"),
        new Hook.AtCall(
            MANAGER,
            ElementMatchers.any(),
            Hook.When.INSTEAD,
            "process",
            ManagerAdvice.class,
            "process"),
        new Hook.AtCall(
            "org.springframework.ai.tool.function.FunctionToolCallback",
            named("callMethod"),
            Hook.When.INSTEAD,
            "apply",
            ManagerAdvice.class,
            "apply"),
        new Hook.Around(
            ADVISORS + "DefaultAroundAdvisorChain",
            namedOneOf("nextCall", "nextStream"),
            ConversationAdvice.class),
        new Hook.Around(
            CLIENT + "$DefaultCallResponseSpec",
            namedOneOf("content", "chatResponse", "chatClientResponse", "entity", "responseEntity"),
            ConversationAdvice.Blocking.class),
        new Hook.Around(
            CLIENT + "$DefaultStreamResponseSpec",
            named("doGetObservableFluxChatResponse"),
            ConversationAdvice.Streaming.class),
        new Hook.Around(VALIDATION, named("adviseCall"), ValidationAdvice.class),
        new Hook.AtCall(
            VALIDATION,
            named("adviseCall"),
            Hook.When.INSTEAD,
            "nextCall",
            ValidationAdvice.class,
            "nextCall"));
  }
}
