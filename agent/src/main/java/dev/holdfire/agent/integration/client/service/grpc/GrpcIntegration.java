package dev.holdfire.agent.integration.client.service.grpc;

import static dev.holdfire.agent.weave.hook.Hook.When.AFTER;
import static net.bytebuddy.matcher.ElementMatchers.named;
import static net.bytebuddy.matcher.ElementMatchers.namedOneOf;

import dev.holdfire.agent.config.IntegrationName;
import dev.holdfire.agent.weave.hook.Hook;
import dev.holdfire.agent.weave.hook.Integration;
import java.util.List;

/**
 * Retry and hedging policies. A call is tagged below all interceptors, and the tag travels in its
 * options, so it survives a wait for name resolution. A stop hides the status from the policy,
 * before the channel's retry throttle counts it. Transparent retries are never touched.
 */
public final class GrpcIntegration implements Integration {
  private static final String CHANNEL = "io.grpc.internal.ManagedChannelImpl";
  private static final String STREAM = "io.grpc.internal.RetriableStream";
  private static final String LISTENER = STREAM + "$Sublistener";

  @Override
  public IntegrationName name() {
    return IntegrationName.GRPC;
  }

  @Override
  public String library() {
    return "gRPC";
  }

  @Override
  public List<Hook> hooks() {
    return List.of(
        new Hook.Around(CHANNEL + "$RealChannel", named("newCall"), GrpcAdvice.NewCall.class),
        new Hook.Around(
            CHANNEL + "$ChannelStreamProvider", named("newStream"), GrpcAdvice.NewStream.class),
        new Hook.Around(LISTENER, named("closed"), GrpcAdvice.Closed.class),
        new Hook.AtCall(
            LISTENER,
            namedOneOf("makeRetryDecision", "makeHedgingDecision"),
            AFTER,
            "contains",
            GrpcAdvice.class,
            "isRetryable"),
        new Hook.AtCall(
            LISTENER,
            named("makeRetryDecision"),
            AFTER,
            "getPushbackMills",
            GrpcAdvice.class,
            "pushback"),
        new Hook.Around(STREAM, named("pushbackHedging"), GrpcAdvice.HedgeMoved.class),
        new Hook.Around(STREAM + "$HedgingRunnable", named("run"), GrpcAdvice.HedgeDue.class));
  }
}
