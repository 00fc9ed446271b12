package dev.holdfire.agent.integration.host.served;

import dev.holdfire.agent.config.IntegrationName;
import dev.holdfire.agent.weave.hook.Integration;

/** A server repeats no call itself, so {@code scan} leaves it out. */
public abstract class ServerIntegration implements Integration {
  private final IntegrationName name;
  private final String library;

  ServerIntegration(IntegrationName name, String library) {
    this.name = name;
    this.library = library;
  }

  @Override
  public final IntegrationName name() {
    return name;
  }

  @Override
  public final String library() {
    return library;
  }

  @Override
  public final boolean isAuxiliary() {
    return true;
  }
}
