package dev.holdfire.agent.engine.send;

import dev.holdfire.agent.engine.frame.Frame;
import dev.holdfire.agent.engine.frame.Frames;
import org.jspecify.annotations.Nullable;

/** Application code that a client calls back, such as a model's tool. Its effects are its own. */
public final class OutsideLayers extends Frame {
  /** It is never closed, since the tasks that it has handed over stay outside the layers. */
  private volatile boolean hasEnded;

  private OutsideLayers(@Nullable Frame parent) {
    super(parent, callerOf(parent), null);
  }

  /** Null if this thread is in no request's layers. Otherwise {@link #leave} ends it. */
  public static @Nullable OutsideLayers begin() {
    Send top = SendFrames.around(Frames.current());
    if (top == null) {
      return null;
    }
    while (top != null) {
      top = top.releaseWrite().top;
    }
    OutsideLayers outside = new OutsideLayers(Frames.current());
    outside.enter();
    return outside;
  }

  @Override
  protected void left() {
    hasEnded = true;
  }

  @Override
  protected boolean isUnderWay() {
    return !hasEnded;
  }
}
