package dev.holdfire.agent.integration.host.grpc;

import static dev.holdfire.agent.weave.hook.Hook.When.INSTEAD;
import static net.bytebuddy.matcher.ElementMatchers.named;

import dev.holdfire.agent.config.IntegrationName;
import dev.holdfire.agent.weave.hook.Hook;
import dev.holdfire.agent.weave.hook.Integration;
import java.util.List;

/** A call is served around all interceptors, and a refusal gets its status below them all. */
public final class GrpcServerIntegration implements Integration {
  private static final String SERVER = "io.grpc.internal.ServerImpl";

  @Override
  public IntegrationName name() {
    return IntegrationName.GRPC;
  }

  @Override
  public String library() {
    return "gRPC's server";
  }

  @Override
  public boolean isAuxiliary() {
    return true;
  }

  @Override
  public List<Hook> hooks() {
    return List.of(
        insteadOf("startCall", SERVER + "$ServerTransportListenerImpl", "startWrappedCall"),
        insteadOf(
            "close", SERVER + "$JumpToApplicationThreadServerStreamListener", "internalClose"),
        insteadOf("close", "io.grpc.internal.ServerCallImpl", "closeInternal"));
  }

  private static Hook insteadOf(String called, String type, String method) {
    return new Hook.AtCall(type, named(method), INSTEAD, called, GrpcServerAdvice.class, called);
  }
}
