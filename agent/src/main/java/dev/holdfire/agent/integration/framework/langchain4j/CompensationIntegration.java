package dev.holdfire.agent.integration.framework.langchain4j;

import static net.bytebuddy.matcher.ElementMatchers.named;

import dev.holdfire.agent.config.IntegrationName;
import dev.holdfire.agent.weave.hook.Hook;
import dev.holdfire.agent.weave.hook.Integration;
import java.util.List;
import net.bytebuddy.description.type.TypeDescription;

/** {@code @CompensateFor}, in the versions that have it. */
public final class CompensationIntegration implements Integration {
  private static final String METHOD = "findCompensatingActions";

  @Override
  public IntegrationName name() {
    return IntegrationName.LANGCHAIN4J;
  }

  @Override
  public String library() {
    return "LangChain4j";
  }

  @Override
  public List<Hook> hooks() {
    return List.of(
        new Hook.Around(
            LangChain4jIntegration.TOOL_SERVICE, named(METHOD), CompensationAdvice.class));
  }

  @Override
  public boolean appliesTo(TypeDescription service) {
    return !service.getDeclaredMethods().filter(named(METHOD)).isEmpty();
  }
}
