package dev.holdfire.agent.engine.frame;

import org.jspecify.annotations.Nullable;

/** Says whom the work inside it is done for. */
public final class ScopeFrame extends Block {
  public ScopeFrame(@Nullable Frame parent, Caller caller) {
    super(parent, caller, null);
  }

  /** A frame that is closed from the start, and so only hands its caller down. */
  public static Frame handingDown(@Nullable Frame parent, Caller caller) {
    ScopeFrame frame = new ScopeFrame(parent, caller);
    frame.markClosed();
    return frame;
  }
}
