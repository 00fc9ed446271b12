package dev.holdfire.agent.integration.concurrent;

import dev.holdfire.agent.engine.Frame;
import dev.holdfire.agent.engine.Frames;
import dev.holdfire.agent.weave.Hook;
import java.util.function.Consumer;

/** Handlers that the hooks of all kinds of task share. */
final class Resuming {
  static final String RESTORE = "restore frames";

  /** Takes what {@link Frames#resume} gave. */
  static final Hook.Handler RESTORER =
      (task, displaced) -> {
        Frames.restore((Frame) displaced);
        return null;
      };

  private Resuming() {}

  /** A handler that takes one value and has no answer. */
  static Hook.Handler handler(Consumer<Object> action) {
    return (value, unused) -> {
      action.accept(value);
      return null;
    };
  }
}
