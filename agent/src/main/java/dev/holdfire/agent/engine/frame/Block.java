package dev.holdfire.agent.engine.frame;

import org.jspecify.annotations.Nullable;

/** A frame that the application opens and closes, as with try-with-resources. */
public abstract sealed class Block extends Frame permits ScopeFrame, RequestFrame {
  /** What to go back to on another thread, since a coroutine may close it anywhere. */
  private @Nullable Frame around;

  private boolean isOpened;

  Block(@Nullable Frame parent, Caller caller, @Nullable RequestRun run) {
    super(parent, caller, run);
  }

  /** Makes it this thread's frame, and returns what closes it, from any thread. */
  public final Runnable open() {
    around = Frames.current();
    isOpened = true;
    enter();
    return this::close;
  }

  /** Ends it, from any thread. */
  public final void close() {
    ThreadState here = ThreadState.current();
    if (isOpened && !isEnteredOn(here) && unclosed(here.top()) == this) {
      Frames.resume(around, here);
    }
    around = null;
    markClosed();
    endRun();
    // Looking at the thread's frame drops this block from it, if it is the innermost.
    here.frame();
  }
}
