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
}
