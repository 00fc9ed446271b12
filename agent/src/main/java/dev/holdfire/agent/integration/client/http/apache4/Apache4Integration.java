package dev.holdfire.agent.integration.client.http.apache4;

import static dev.holdfire.agent.weave.hook.Hook.When.AFTER;
import static net.bytebuddy.matcher.ElementMatchers.named;
import static net.bytebuddy.matcher.ElementMatchers.namedOneOf;

import dev.holdfire.agent.config.IntegrationName;
import dev.holdfire.agent.integration.client.http.CallbackAdvice;
import dev.holdfire.agent.integration.client.http.CancelAdvice;
import dev.holdfire.agent.integration.client.http.UnframedAdvice;
import dev.holdfire.agent.weave.hook.Hook;
import dev.holdfire.agent.weave.hook.Integration;
import java.util.List;

/**
 * By default it re-sends only a request without a body. The hooks are where it asks a handler or a
 * strategy, so that those of the application are covered too. The async client re-sends nothing.
 */
public final class Apache4Integration implements Integration {
  private static final String CLIENTS = "org.apache.http.impl.client.";
  private static final String CHAIN = "org.apache.http.impl.execchain.";
  private static final String ASYNC = "org.apache.http.impl.nio.client.";
  private static final String ASYNC_EXCHANGE = ASYNC + "DefaultClientExchangeHandlerImpl";
  private static final String EXECUTE = "execute";

  @Override
  public IntegrationName name() {
    return IntegrationName.APACHE_HTTPCLIENT;
  }

  @Override
  public String library() {
    return "Apache HttpClient 4";
  }

  @Override
  public List<Hook> hooks() {
    return List.of(
        client("InternalHttpClient"),
        client("MinimalHttpClient"),
        client("AbstractHttpClient"),
        new Hook.Around(
            "org.apache.http.protocol.HttpRequestExecutor",
            named(EXECUTE),
            Apache4Advice.Wire.class),
        decision(CHAIN + "RetryExec", EXECUTE),
        decision(CHAIN + "ServiceUnavailableRetryExec", EXECUTE),
        decision(CLIENTS + "DefaultRequestDirector", "tryExecute"),
        new Hook.AtCall(
            CHAIN + "MainClientExec",
            named(EXECUTE),
            AFTER,
            "isStaleConnectionCheckEnabled",
            Apache4Advice.class,
            "checksConnection"),
        new Hook.Around(
            ASYNC + "CloseableHttpAsyncClientBase", named("start"), UnframedAdvice.class),
        new Hook.Around(
            ASYNC + "MainClientExec", named("prepare"), Apache4Advice.AsyncCreated.class),
        new Hook.Around(
            ASYNC + "MainClientExec", named("generateRequest"), Apache4Advice.AsyncHead.class),
        new Hook.Around(ASYNC_EXCHANGE, named("responseReceived"), Apache4Advice.AsyncAnswer.class),
        new Hook.Around(ASYNC_EXCHANGE, named("executionFailed"), Apache4Advice.AsyncFailure.class),
        new Hook.Around(ASYNC_EXCHANGE, named("executionCancelled"), CancelAdvice.class),
        new Hook.Around(
            ASYNC_EXCHANGE,
            namedOneOf("responseCompleted", "executionFailed"),
            CallbackAdvice.class));
  }

  private static Hook client(String name) {
    return new Hook.Around(CLIENTS + name, named("doExecute"), Apache4Advice.Execute.class);
  }

  private static Hook decision(String type, String method) {
    return new Hook.AtCall(
        type, named(method), AFTER, "retryRequest", Apache4Advice.class, "retries");
  }
}
