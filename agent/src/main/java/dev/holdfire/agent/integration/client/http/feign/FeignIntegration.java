package dev.holdfire.agent.integration.client.http.feign;

import static dev.holdfire.agent.weave.hook.Hook.When.AFTER;
import static dev.holdfire.agent.weave.hook.Hook.When.INSTEAD;
import static net.bytebuddy.matcher.ElementMatchers.any;
import static net.bytebuddy.matcher.ElementMatchers.named;
import static net.bytebuddy.matcher.ElementMatchers.takesArguments;

import dev.holdfire.agent.config.IntegrationName;
import dev.holdfire.agent.weave.hook.Hook;
import dev.holdfire.agent.weave.hook.Integration;
import java.util.List;
import java.util.Set;

/** Its retryer sends any request again after any I/O error, and after a {@code Retry-After}. */
public final class FeignIntegration implements Integration {
  private static final String BLOCKING = "feign.SynchronousMethodHandler";
  private static final String ASYNC = "feign.AsynchronousMethodHandler";

  @Override
  public IntegrationName name() {
    return IntegrationName.FEIGN;
  }

  @Override
  public String library() {
    return "Feign";
  }

  @Override
  public Set<String> optionalTypes() {
    return Set.of(ASYNC);
  }

  @Override
  public List<Hook> hooks() {
    return List.of(
        new Hook.Around(BLOCKING, named("invoke"), FeignAdvice.Invoke.class),
        new Hook.AtCall(BLOCKING, any(), AFTER, "clone", FeignAdvice.class, "cloned"),
        new Hook.AtCall(BLOCKING, any(), INSTEAD, "execute", FeignAdvice.class, "execute"),
        new Hook.Around(ASYNC, named("invoke"), FeignAdvice.Invoke.class),
        new Hook.AtCall(ASYNC, any(), AFTER, "clone", FeignAdvice.class, "cloned"),
        new Hook.Around(
            ASYNC,
            named("executeAndDecode").and(takesArguments(3)),
            FeignAdvice.AsyncAttempt.class),
        new Hook.AtCall(ASYNC, any(), INSTEAD, "execute", FeignAdvice.class, "executeAsync"));
  }
}
