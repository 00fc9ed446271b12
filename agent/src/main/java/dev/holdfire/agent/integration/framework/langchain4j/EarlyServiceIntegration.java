package dev.holdfire.agent.integration.framework.langchain4j;

import static dev.holdfire.agent.integration.framework.langchain4j.LangChain4jIntegration.EXECUTE;
import static dev.holdfire.agent.integration.framework.langchain4j.LangChain4jIntegration.STREAM_HANDLER;
import static dev.holdfire.agent.integration.framework.langchain4j.LangChain4jIntegration.TOOL_SERVICE;
import static net.bytebuddy.matcher.ElementMatchers.isConstructor;
import static net.bytebuddy.matcher.ElementMatchers.named;
import static net.bytebuddy.matcher.ElementMatchers.takesArgument;

import dev.holdfire.agent.config.IntegrationName;
import dev.holdfire.agent.weave.hook.Hook;
import dev.holdfire.agent.weave.hook.Integration;
import java.util.List;
import net.bytebuddy.description.type.TypeDescription;

/** The classes that in 1.4 and 1.5 pass a memory id where later versions pass a context. */
public final class EarlyServiceIntegration implements Integration {
  private static final String LOOP = "executeInferenceAndToolsLoop";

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
        new Hook.Around(TOOL_SERVICE, named("createContext"), EarlyServiceAdvice.Begin.class),
        new Hook.Around(TOOL_SERVICE, named(LOOP), EarlyServiceAdvice.Loop.class),
        new Hook.AtCall(
            TOOL_SERVICE,
            named(LOOP),
            Hook.When.INSTEAD,
            "aiMessage",
            EarlyServiceAdvice.Loop.class,
            "aiMessage"),
        new Hook.Around(TOOL_SERVICE, named(EXECUTE), EarlyServiceAdvice.Executing.class),
        new Hook.Around(STREAM_HANDLER, isConstructor(), EarlyServiceAdvice.Asked.class),
        new Hook.Around(STREAM_HANDLER, named("onError"), EarlyServiceAdvice.Failed.class),
        new Hook.Around(
            STREAM_HANDLER, named("onCompleteResponse"), EarlyServiceAdvice.Answered.class));
  }

  @Override
  public boolean appliesTo(TypeDescription hooked) {
    return isEarly(hooked);
  }

  static boolean isEarly(TypeDescription hooked) {
    return hooked.getName().equals(STREAM_HANDLER)
        ? hooked.getDeclaredFields().filter(named("invocationContext")).isEmpty()
        : !hooked
            .getDeclaredMethods()
            .filter(named(EXECUTE).and(takesArgument(2, Object.class)))
            .isEmpty();
  }
}
