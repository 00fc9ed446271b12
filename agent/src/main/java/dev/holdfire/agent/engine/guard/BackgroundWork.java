package dev.holdfire.agent.engine.guard;

import dev.holdfire.agent.engine.call.Call;
import dev.holdfire.agent.engine.evidence.Steps;
import dev.holdfire.agent.engine.frame.Frame;
import dev.holdfire.agent.engine.frame.Frames;
import dev.holdfire.agent.engine.frame.HandedDown;
import org.jspecify.annotations.Nullable;

/** Work that is started with no way to wait for it. It is a write's trace, and no part of it. */
public final class BackgroundWork {
  private BackgroundWork() {}

  /** This thread starts some. Returns the frame for it to run in, or null outside any write. */
  public static @Nullable Frame starts() {
    Call outermost = null;
    for (Call call = Call.nearestTo(Frames.current());
        call != null;
        call = Call.nearestTo(call.parent())) {
      outermost = call.tool().isWrite() ? call : outermost;
    }
    Frame here = outermost == null ? null : Frames.capture();
    if (outermost == null || here == null) {
      return null;
    }
    Steps steps = Witness.steps();
    if (steps != null) {
      Witness.trace(steps);
    }
    return HandedDown.outside(outermost, here);
  }
}
