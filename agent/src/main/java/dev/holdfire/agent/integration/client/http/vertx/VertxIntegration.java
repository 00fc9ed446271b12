package dev.holdfire.agent.integration.client.http.vertx;

import static net.bytebuddy.matcher.ElementMatchers.isPublic;
import static net.bytebuddy.matcher.ElementMatchers.named;
import static net.bytebuddy.matcher.ElementMatchers.namedOneOf;
import static net.bytebuddy.matcher.ElementMatchers.takesArgument;
import static net.bytebuddy.matcher.ElementMatchers.takesArguments;

import dev.holdfire.agent.config.IntegrationName;
import dev.holdfire.agent.integration.client.http.CancelAdvice;
import dev.holdfire.agent.integration.client.http.UnframedAdvice;
import dev.holdfire.agent.weave.hook.Hook;
import dev.holdfire.agent.weave.hook.Integration;
import java.util.List;
import java.util.Set;

/**
 * It sends no write again, so the hooks report, and compare. Versions 4 and 5 differ in their
 * callbacks.
 */
public final class VertxIntegration implements Integration {
  private static final String CLIENT = "io.vertx.core.http.impl.HttpClientImpl";
  private static final String BUILDER_4 = "io.vertx.core.http.impl.HttpClientBuilderImpl";
  private static final String BUILDER_5 = "io.vertx.core.http.impl.HttpClientBuilderInternal";
  private static final String BASE = "io.vertx.core.http.impl.HttpClientRequestBase";
  private static final String REQUEST = "io.vertx.core.http.impl.HttpClientRequestImpl";
  private static final String RESPONSE = "io.vertx.core.http.impl.HttpClientResponseImpl";
  private static final String OPTIONS = "io.vertx.core.http.RequestOptions";

  @Override
  public IntegrationName name() {
    return IntegrationName.VERTX;
  }

  @Override
  public String library() {
    return "Vert.x HttpClient";
  }

  @Override
  public Set<String> optionalTypes() {
    return Set.of(BUILDER_4, BUILDER_5);
  }

  @Override
  public List<Hook> hooks() {
    return List.of(
        // The event loop and the timer that a new client starts go on to serve other callers.
        new Hook.Around(BUILDER_4, named("build"), UnframedAdvice.class),
        new Hook.Around(BUILDER_5, named("build"), UnframedAdvice.class),
        new Hook.Around(
            CLIENT,
            named("request").and(takesArguments(1)).and(takesArgument(0, named(OPTIONS))),
            RequestAdvice.Created.class),
        Hook.optional(
            new Hook.Around(
                CLIENT,
                named("request").and(takesArguments(2)).and(takesArgument(0, named(OPTIONS))),
                RequestAdvice.CreatedForHandler.class)),
        new Hook.Around(REQUEST, named("doWrite"), WriteAdvice.class),
        new Hook.Around(
            BASE, named("handleResponse").and(takesArguments(1)), RequestAdvice.Answer.class),
        new Hook.Around(BASE, named("fail"), RequestAdvice.Failure.class),
        new Hook.Around(BASE, namedOneOf("reset", "cancel").and(isPublic()), CancelAdvice.class),
        new Hook.Around(
            RESPONSE, namedOneOf("handleChunk", "handleEnd"), RequestAdvice.Callback.class),
        new Hook.Around(
            "io.vertx.core.impl.future.FutureImpl",
            named("addListener"),
            Continuations.Listener.class),
        new Hook.Around(
            "io.vertx.core.impl.VertxImpl", named("setTimer"), Continuations.Timer.class));
  }
}
