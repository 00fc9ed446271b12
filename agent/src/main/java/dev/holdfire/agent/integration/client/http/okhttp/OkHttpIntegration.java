package dev.holdfire.agent.integration.client.http.okhttp;

import static dev.holdfire.agent.weave.hook.Hook.When.AFTER;
import static dev.holdfire.agent.weave.hook.Hook.When.BEFORE;
import static dev.holdfire.agent.weave.hook.Hook.When.INSTEAD;
import static net.bytebuddy.matcher.ElementMatchers.declaresField;
import static net.bytebuddy.matcher.ElementMatchers.isConstructor;
import static net.bytebuddy.matcher.ElementMatchers.isDeclaredBy;
import static net.bytebuddy.matcher.ElementMatchers.nameStartsWith;
import static net.bytebuddy.matcher.ElementMatchers.named;
import static net.bytebuddy.matcher.ElementMatchers.namedOneOf;

import dev.holdfire.agent.config.IntegrationName;
import dev.holdfire.agent.integration.client.http.CancelAdvice;
import dev.holdfire.agent.weave.hook.Hook;
import dev.holdfire.agent.weave.hook.Integration;
import java.util.List;

/**
 * It re-sends after a broken connection, a 408 and a 503, and interceptors often do so too. Methods
 * are matched by name, since their parameters differ between versions.
 */
public final class OkHttpIntegration implements Integration {
  private static final String CALL = "okhttp3.internal.connection.RealCall";
  private static final String QUEUED = CALL + "$AsyncCall";
  private static final String RETRIES = "okhttp3.internal.http.RetryAndFollowUpInterceptor";
  private static final String SERVER = "okhttp3.internal.http.CallServerInterceptor";
  private static final String EXCHANGE = "okhttp3.internal.connection.Exchange";
  private static final String CONNECTION = "okhttp3.internal.connection.RealConnection";
  private static final String INTERCEPT = "intercept";
  private static final String IS_HEALTHY = "isHealthy";

  @Override
  public IntegrationName name() {
    return IntegrationName.OKHTTP;
  }

  @Override
  public String library() {
    return "OkHttp";
  }

  @Override
  public List<Hook> hooks() {
    return List.of(
        new Hook.Around(CALL, isConstructor(), CallAdvice.Created.class),
        new Hook.Around(CALL, namedOneOf("execute", "enqueue"), CallAdvice.Started.class),
        new Hook.Around(
            CALL, nameStartsWith("getResponseWithInterceptorChain"), CallAdvice.Ended.class),
        new Hook.Around(CALL, named("cancel"), CancelAdvice.class),
        new Hook.Around(QUEUED, isConstructor(), QueueAdvice.class),
        new Hook.Around(QUEUED, named("run"), QueueAdvice.Run.class),
        // Kotlin's companion marks version 4 and later. The advice would not link in some of 3.x.
        new Hook.Around(
            RETRIES,
            named(INTERCEPT).and(isDeclaredBy(declaresField(named("Companion")))),
            CallAdvice.Proceed.class),
        new Hook.Unsupported("okhttp3.RealCall", "this version is older than 4.4"),
        new Hook.AtCall(RETRIES, named(INTERCEPT), AFTER, "recover", WireAdvice.class, "recovers"),
        new Hook.AtCall(
            RETRIES, named(INTERCEPT), AFTER, "followUpRequest", WireAdvice.class, "followsUp"),
        new Hook.Around(SERVER, named(INTERCEPT), WireAdvice.Answer.class),
        new Hook.AtCall(SERVER, named(INTERCEPT), INSTEAD, "writeTo", WireAdvice.class, "writeTo"),
        new Hook.Around(EXCHANGE, named("writeRequestHeaders"), WireAdvice.Head.class),
        new Hook.Around(EXCHANGE + "$ResponseBodySource", named("read"), WireAdvice.Body.class),
        new Hook.AtCall(CONNECTION, named(IS_HEALTHY), AFTER, "nanoTime", PoolAdvice.class, "now"),
        new Hook.AtCall(
            CONNECTION, named(IS_HEALTHY), BEFORE, IS_HEALTHY, PoolAdvice.class, "probed"));
  }
}
