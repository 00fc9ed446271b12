package dev.holdfire.agent.engine.frame;

import org.jspecify.annotations.Nullable;

/** A frame that the application opens and closes, as with try-with-resources. */
public abstract sealed class Block extends Frame permits ScopeFrame, RequestFrame {
  Block(@Nullable Frame parent, Caller caller, @Nullable RequestRun run) {
    super(parent, caller, run);
  }

  /** Makes it this thread's frame, and returns what closes it, from any thread. */
  public final Runnable open() {
    enter();
    return this::close;
  }

  /** Ends it, from any thread. */
  public final void close() {
    markClosed();
    endRun();
    // Looking at the thread's frame drops this block from it, if it is the innermost.
    ThreadState.current().frame();
  }
}
