package dev.holdfire.agent.engine;

import org.jspecify.annotations.Nullable;

/** A scope or a request that the application has opened. */
final class Section extends Frame {
  private final @Nullable Run run;

  Section(@Nullable Frame parent, @Nullable String scope, @Nullable Run run) {
    super(parent, scope, run);
    this.run = run;
  }

  void close() {
    markClosed();
    if (run != null) {
      run.end();
    }
    // Drops this section from the thread, if it is the innermost.
    Strand.current().frame();
  }
}
