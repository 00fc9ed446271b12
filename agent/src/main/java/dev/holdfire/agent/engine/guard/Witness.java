package dev.holdfire.agent.engine.guard;

import dev.holdfire.agent.config.Settings;
import dev.holdfire.agent.engine.call.Call;
import dev.holdfire.agent.engine.evidence.Steps;
import dev.holdfire.agent.engine.frame.Frame;
import dev.holdfire.agent.engine.frame.Frames;
import org.jspecify.annotations.Nullable;

/** Where a hook reports what the current thread does outside the heap. It decides nothing. */
public final class Witness {
  private Witness() {}

  /**
   * The steps of the write whose body this thread is in. Null outside a write, inside a read that
   * is nested in one, and with {@code evidence=off}. Ask first, since it only reads the thread's
   * frame.
   */
  public static @Nullable Steps steps() {
    Frame frame = Frames.current();
    Call call = frame == null ? null : Call.nearestTo(frame);
    return call == null
            || !call.tool().isWrite()
            || call.tool().evidence() == Settings.EvidenceMode.OFF
        ? null
        : call.observations().steps();
  }

  /** Notes a trace that this thread leaves, in the call and in the retries that are inside it. */
  public static void trace(Steps steps) {
    steps.trace();
    for (Frame frame = partAround(Frames.current());
        frame instanceof Steps.Part part;
        frame = partAround(frame.parent())) {
      part.trace();
    }
  }

  /** Whether one more trace of this thread would change nothing, so that no hook need look. */
  public static boolean knowsOfTrace(Steps steps) {
    return steps.hasTrace()
        && (!(partAround(Frames.current()) instanceof Steps.Part part) || part.hasTrace());
  }

  /** The nearest part of the call, or else the call. */
  private static @Nullable Frame partAround(@Nullable Frame from) {
    Frame frame = Frame.unclosed(from);
    while (frame != null && !(frame instanceof Call || frame instanceof Steps.Part)) {
      frame = frame.parent();
    }
    return frame;
  }
}
