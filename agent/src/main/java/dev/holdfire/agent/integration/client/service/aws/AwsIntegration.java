package dev.holdfire.agent.integration.client.service.aws;

import static net.bytebuddy.matcher.ElementMatchers.isConstructor;
import static net.bytebuddy.matcher.ElementMatchers.named;
import static net.bytebuddy.matcher.ElementMatchers.namedOneOf;
import static net.bytebuddy.matcher.ElementMatchers.takesArguments;

import dev.holdfire.agent.config.IntegrationName;
import dev.holdfire.agent.weave.hook.Hook;
import dev.holdfire.agent.weave.hook.Integration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * The retry stage, which every service and both kinds of client share. It lies above signing, so a
 * header that is added there is signed.
 *
 * <p>The SDK's own strategies and policies are asked just before they would spend retry quota. The
 * answer of any other is overruled afterwards.
 */
public final class AwsIntegration implements Integration {
  private static final String SDK = "software.amazon.awssdk.";
  private static final String STAGES = SDK + "core.internal.http.pipeline.stages.";
  private static final String NETTY = SDK + "http.nio.netty.internal.NettyRequestExecutor";

  /** The second name is that of the first releases with retry strategies. */
  private static final List<String> HELPERS =
      List.of(STAGES + "utils.RetryableStageHelper", STAGES + "utils.RetryableStageHelper2");

  @Override
  public IntegrationName name() {
    return IntegrationName.AWS_SDK;
  }

  @Override
  public String library() {
    return "AWS SDK";
  }

  @Override
  public Set<String> optionalTypes() {
    return Set.of(HELPERS.get(1));
  }

  @Override
  public List<Hook> hooks() {
    List<Hook> hooks = new ArrayList<>();
    for (String helper : HELPERS) {
      hooks.add(new Hook.Around(helper, isConstructor(), AwsAdvice.Begin.class));
      hooks.add(
          new Hook.Around(
              helper,
              namedOneOf("tryRefreshToken", "tryRefreshTokenAsync", "retryPolicyAllowsRetry"),
              AwsAdvice.Decide.class));
    }
    hooks.add(stage("MakeHttpRequestStage", "executeHttpRequest", AwsAdvice.Transmit.class));
    hooks.add(stage("MakeAsyncHttpRequestStage", "executeHttpRequest", AwsAdvice.Transmit.class));
    hooks.add(stage("ApiCallTimeoutTrackingStage", "execute", AwsAdvice.End.class));
    hooks.add(stage("AsyncApiCallTimeoutTrackingStage", "execute", AwsAdvice.End.class));
    hooks.add(
        new Hook.Around(
            SDK + "retries.internal.BaseRetryStrategy",
            named("maxAttemptsReached"),
            QuotaAdvice.Strategy.class));
    hooks.add(
        new Hook.Around(
            SDK + "core.retry.conditions.TokenBucketRetryCondition",
            named("shouldRetry"),
            QuotaAdvice.Policy.class));
    hooks.add(new Hook.Around(NETTY, named("execute"), NettyAdvice.Execute.class));
    hooks.add(new Hook.Around(NETTY, named("writeRequest"), NettyAdvice.Write.class));
    hooks.add(new Hook.Around(NETTY, named("handleFailure"), NettyAdvice.Fail.class));
    return hooks;
  }

  private static Hook stage(String name, String method, Class<?> advice) {
    return new Hook.Around(STAGES + name, named(method).and(takesArguments(2)), advice);
  }
}
