package dev.holdfire.agent.engine.frame;

import org.jspecify.annotations.Nullable;

/** A frame that is closed from the start, and so only hands down a caller, runs and a tick. */
public final class HandedDown extends Frame {
  private HandedDown(@Nullable Frame parent, @Nullable Frame source, @Nullable Tick tick) {
    super(parent, source, tick);
    markClosed();
  }

  /** For one tick of a periodic task. */
  public static Frame newTick(@Nullable Frame parent) {
    return new HandedDown(parent, parent, new Tick());
  }

  /** For work that is done for the same caller as a frame, but outside one that surrounds it. */
  public static Frame outside(Frame left, Frame inner) {
    return new HandedDown(left.parent(), inner, inner.tick());
  }
}
