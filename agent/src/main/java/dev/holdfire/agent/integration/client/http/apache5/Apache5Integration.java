package dev.holdfire.agent.integration.client.http.apache5;

import static dev.holdfire.agent.weave.hook.Hook.When.AFTER;
import static dev.holdfire.agent.weave.hook.Hook.When.INSTEAD;
import static net.bytebuddy.matcher.ElementMatchers.any;
import static net.bytebuddy.matcher.ElementMatchers.named;
import static net.bytebuddy.matcher.ElementMatchers.namedOneOf;
import static net.bytebuddy.matcher.ElementMatchers.takesArguments;

import dev.holdfire.agent.config.IntegrationName;
import dev.holdfire.agent.integration.client.http.CallbackAdvice;
import dev.holdfire.agent.integration.client.http.CancelAdvice;
import dev.holdfire.agent.integration.client.http.UnframedAdvice;
import dev.holdfire.agent.weave.hook.Hook;
import dev.holdfire.agent.weave.hook.Integration;
import java.util.List;

/**
 * By default it re-sends any request after a 503, and a PUT or DELETE whose answer is lost. The
 * hooks are where it asks its strategy, so that those of the application are covered too.
 */
public final class Apache5Integration implements Integration {
  private static final String CLASSIC = "org.apache.hc.client5.http.impl.classic.";
  private static final String ASYNC = "org.apache.hc.client5.http.impl.async.";
  private static final String ASYNC_RETRIES = ASYNC + "AsyncHttpRequestRetryExec$1";
  private static final String FUTURE = "org.apache.hc.core5.concurrent.ComplexFuture";
  private static final String EXECUTE = "execute";
  private static final String DECIDES = "retryRequest";

  @Override
  public IntegrationName name() {
    return IntegrationName.APACHE_HTTPCLIENT;
  }

  @Override
  public String library() {
    return "Apache HttpClient 5";
  }

  @Override
  public List<Hook> hooks() {
    return List.of(
        new Hook.Around(
            CLASSIC + "InternalHttpClient", named("doExecute"), Apache5Advice.Execute.class),
        new Hook.Around(
            CLASSIC + "MinimalHttpClient", named("doExecute"), Apache5Advice.Execute.class),
        new Hook.Around(
            "org.apache.hc.core5.http.impl.io.HttpRequestExecutor",
            named(EXECUTE).and(takesArguments(4)),
            Apache5Advice.Wire.class),
        new Hook.AtCall(
            CLASSIC + "HttpRequestRetryExec",
            named(EXECUTE),
            AFTER,
            DECIDES,
            Apache5Advice.class,
            "retries"),
        new Hook.Around(
            "org.apache.hc.client5.http.config.ConnectionConfig",
            named("getValidateAfterInactivity"),
            Apache5Advice.Validation.class),
        new Hook.Around(
            ASYNC + "AbstractHttpAsyncClientBase", named("start"), UnframedAdvice.class),
        new Hook.Around(
            ASYNC + "InternalAbstractHttpAsyncClient",
            named("executeImmediate"),
            Apache5Advice.AsyncExecute.class),
        new Hook.Around(
            ASYNC + "AsyncConnectExec", named(EXECUTE), Apache5Advice.AsyncConnect.class),
        new Hook.Around(
            ASYNC + "HttpAsyncMainClientExec", named(EXECUTE), Apache5Advice.AsyncMain.class),
        asyncHead("HttpAsyncMainClientExec$1"),
        new Hook.Around(
            ASYNC + "H2AsyncMainClientExec", named(EXECUTE), Apache5Advice.AsyncMain.class),
        asyncHead("H2AsyncMainClientExec$1"),
        new Hook.Around(
            ASYNC_RETRIES,
            namedOneOf("handleResponse", "failed"),
            Apache5Advice.AsyncDecision.class),
        new Hook.AtCall(ASYNC_RETRIES, any(), AFTER, DECIDES, Apache5Advice.class, "retries"),
        new Hook.Around(FUTURE, named("cancel").and(takesArguments(1)), CancelAdvice.class),
        new Hook.Around(FUTURE, namedOneOf("completed", "failed"), CallbackAdvice.class));
  }

  private static Hook asyncHead(String handler) {
    return new Hook.AtCall(
        ASYNC + handler,
        named("produceRequest"),
        INSTEAD,
        "sendRequest",
        Apache5Advice.class,
        "sendRequest");
  }
}
