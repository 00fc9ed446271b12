package dev.holdfire.agent.engine;

import org.jspecify.annotations.Nullable;

/** A scope or a request that the application has opened. */
final class Section extends Frame {

  Section(@Nullable Frame parent, @Nullable String scope, @Nullable Run run) {
    super(parent, scope, run);
  }

  void close() {
    markClosed();
    endRun();
    // Drops this section from the thread, if it is the innermost.
    Strand.current().frame();
  }
}
