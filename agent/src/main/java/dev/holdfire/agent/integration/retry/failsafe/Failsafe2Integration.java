package dev.holdfire.agent.integration.retry.failsafe;

import dev.holdfire.agent.config.IntegrationName;
import dev.holdfire.agent.weave.hook.Hook;
import dev.holdfire.agent.weave.hook.Integration;
import java.util.List;

/** It has a package of its own, so it counts as another library than a Failsafe 3 beside it. */
public final class Failsafe2Integration implements Integration {
  @Override
  public IntegrationName name() {
    return IntegrationName.FAILSAFE;
  }

  @Override
  public String library() {
    return "Failsafe 2";
  }

  @Override
  public List<Hook> hooks() {
    return List.of(
        new Hook.Unsupported("net.jodah.failsafe.Failsafe", "this version is older than 3"));
  }
}
