package dev.holdfire.agent.engine.frame;

import org.jspecify.annotations.Nullable;

/** Makes the work inside it one run of a request. */
public final class RequestFrame extends Block {
  public RequestFrame(@Nullable Frame parent, RequestRun run) {
    super(parent, callerOf(parent), run);
  }

  /** A frame that is closed from the start, and so only hands its run down. */
  public static Frame handingDown(@Nullable Frame parent, RequestRun run) {
    RequestFrame frame = new RequestFrame(parent, run);
    frame.markClosed();
    return frame;
  }
}
