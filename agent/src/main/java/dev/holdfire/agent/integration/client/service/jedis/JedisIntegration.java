package dev.holdfire.agent.integration.client.service.jedis;

import static net.bytebuddy.matcher.ElementMatchers.named;

import dev.holdfire.agent.config.IntegrationName;
import dev.holdfire.agent.weave.hook.Hook;
import dev.holdfire.agent.weave.hook.Integration;
import java.util.List;

/**
 * Its cluster client, and a client with a retrying executor, repeat a command on any broken
 * connection.
 */
public final class JedisIntegration implements Integration {
  private static final String CLUSTER = "redis.clients.jedis.executors.ClusterCommandExecutor";
  private static final String RETRYING = "redis.clients.jedis.executors.RetryableCommandExecutor";

  @Override
  public IntegrationName name() {
    return IntegrationName.JEDIS;
  }

  @Override
  public String library() {
    return "Jedis";
  }

  @Override
  public List<Hook> hooks() {
    return List.of(
        new Hook.Around(CLUSTER, named("doExecuteCommand"), JedisAdvice.Loop.class),
        new Hook.Around(CLUSTER, named("execute"), JedisAdvice.Attempt.class),
        new Hook.Around(CLUSTER, named("handleConnectionProblem"), JedisAdvice.Decision.class),
        new Hook.Around(RETRYING, named("executeCommand"), JedisAdvice.Loop.class),
        new Hook.Around(RETRYING, named("execute"), JedisAdvice.Attempt.class),
        new Hook.Around(RETRYING, named("handleConnectionProblem"), JedisAdvice.Decision.class));
  }
}
