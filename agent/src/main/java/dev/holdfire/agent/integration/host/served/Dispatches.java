package dev.holdfire.agent.integration.host.served;

import dev.holdfire.agent.engine.frame.Frames;
import dev.holdfire.agent.engine.served.ServedRequest;
import org.jspecify.annotations.Nullable;

/** A server's thread works on one request for a while. */
public final class Dispatches {
  private Dispatches() {}

  /**
   * Returns what {@link #end} takes. Even a request with no frame hides the thread's, which may
   * have come with a task from the connection's previous request.
   */
  public static @Nullable Object begin(@Nullable ServedRequest request) {
    return Frames.beginTask(request == null ? null : request.frame());
  }

  public static void end(@Nullable Object begun) {
    Frames.endTask(begun);
  }
}
