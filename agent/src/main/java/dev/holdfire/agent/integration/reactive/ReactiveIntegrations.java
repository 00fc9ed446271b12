package dev.holdfire.agent.integration.reactive;

import dev.holdfire.agent.config.Settings;
import dev.holdfire.agent.weave.Integration;
import java.util.List;

/** Lazy types, their retry operators and their schedulers. */
public final class ReactiveIntegrations {
  private ReactiveIntegrations() {}

  public static List<Integration> all(Settings settings) {
    return List.of();
  }
}
