package dev.holdfire.agent.integration;

import dev.holdfire.agent.engine.Engine;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Where advice, which is static, finds the engine. */
public final class Installed {
  private static @Nullable Engine engine;

  private Installed() {}

  /** Called once, before any class is woven. */
  public static void set(Engine started) {
    engine = started;
  }

  public static Engine engine() {
    return Objects.requireNonNull(engine);
  }
}
