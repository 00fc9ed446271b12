package dev.holdfire.agent.integration.client.http.jetty;

import static net.bytebuddy.matcher.ElementMatchers.isConstructor;
import static net.bytebuddy.matcher.ElementMatchers.named;
import static net.bytebuddy.matcher.ElementMatchers.takesArgument;
import static net.bytebuddy.matcher.ElementMatchers.takesArguments;

import dev.holdfire.agent.config.IntegrationName;
import dev.holdfire.agent.integration.client.http.UnframedAdvice;
import dev.holdfire.agent.weave.hook.Hook;
import dev.holdfire.agent.weave.hook.Integration;
import java.util.List;

/** It sends again only after a redirect or a challenge, so the hooks report, and compare. */
public final class JettyIntegration implements Integration {
  private static final String TRANSPORT = "org.eclipse.jetty.client.transport.";
  private static final String EXCHANGE = TRANSPORT + "HttpExchange";

  @Override
  public IntegrationName name() {
    return IntegrationName.JETTY_CLIENT;
  }

  @Override
  public String library() {
    return "Jetty HttpClient";
  }

  @Override
  public List<Hook> hooks() {
    return List.of(
        new Hook.Unsupported(
            "org.eclipse.jetty.client.HttpExchange", "this version is older than 12"),
        // The threads and timers that these start go on to serve other callers.
        new Hook.Around(
            "org.eclipse.jetty.client.HttpClient", named("doStart"), UnframedAdvice.class),
        new Hook.Around(
            TRANSPORT + "HttpDestination",
            named("send").and(takesArgument(0, named(EXCHANGE))),
            UnframedAdvice.class),
        new Hook.Around(
            EXCHANGE, isConstructor().and(takesArguments(3)), JettyAdvice.Created.class),
        new Hook.Around(TRANSPORT + "HttpSender", named("beginToHeaders"), JettyAdvice.Head.class),
        new Hook.Around(
            TRANSPORT + "HttpReceiver", named("responseHeaders"), JettyAdvice.Answer.class),
        new Hook.Around(EXCHANGE, named("lockedCompleteResponse"), JettyAdvice.Ended.class),
        new Hook.Around(
            TRANSPORT + "ResponseListeners",
            named("notifyComplete").and(takesArguments(1)),
            JettyAdvice.Callback.class));
  }
}
