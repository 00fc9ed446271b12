package dev.holdfire.agent.integration.client.service.dubbo;

import static dev.holdfire.agent.weave.hook.Hook.When.BEFORE;
import static net.bytebuddy.matcher.ElementMatchers.named;

import dev.holdfire.agent.config.IntegrationName;
import dev.holdfire.agent.weave.hook.Hook;
import dev.holdfire.agent.weave.hook.Integration;
import java.util.List;

/**
 * Its default cluster mode takes a call to the next provider after any failure, a timeout included.
 */
public final class DubboIntegration implements Integration {
  private static final String SUPPORT = "org.apache.dubbo.rpc.cluster.support.";
  private static final String FAILOVER = SUPPORT + "FailoverClusterInvoker";

  @Override
  public IntegrationName name() {
    return IntegrationName.DUBBO;
  }

  @Override
  public String library() {
    return "Dubbo";
  }

  @Override
  public List<Hook> hooks() {
    return List.of(
        new Hook.Around(FAILOVER, named("doInvoke"), DubboAdvice.Loop.class),
        new Hook.Around(
            SUPPORT + "AbstractClusterInvoker",
            named("invokeWithContext"),
            DubboAdvice.Attempt.class),
        // The loop makes this check first in each of its later rounds.
        new Hook.AtCall(
            FAILOVER,
            named("doInvoke"),
            BEFORE,
            "checkWhetherDestroyed",
            DubboAdvice.class,
            "retries"));
  }
}
