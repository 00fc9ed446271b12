package dev.holdfire.agent.engine.send;

import dev.holdfire.agent.engine.call.Call;
import dev.holdfire.agent.engine.frame.Frame;
import dev.holdfire.agent.engine.frame.Frames;
import org.jspecify.annotations.Nullable;

/** Finds the write and the request that a client's code runs in. */
public final class SendFrames {
  private SendFrames() {}

  /** Whether a request that this thread creates now concerns the engine. It is cheap: ask first. */
  public static boolean isInsideWrite() {
    return enclosingWrite(Frames.current()) != null;
  }

  /** This thread has stopped waiting for something, perhaps for a write that is still under way. */
  public static void waitTimedOut() {
    Call call = enclosingWrite(Frames.current());
    if (call != null) {
      call.observations().sends().giveUpOnUnanswered();
      call.observations().steps().waitTimedOut();
      EarlierWrites.of(call).giveUpOnUnanswered();
    }
  }

  /** The request whose layers the frame runs in. A tool in between stands on its own. */
  public static @Nullable Send around(@Nullable Frame from) {
    return innermostSendOrCall(from) instanceof Send send ? send : null;
  }

  /** A request may outlive its call, and its layers still belong to that call. */
  static @Nullable Call enclosingWrite(@Nullable Frame from) {
    Frame frame = innermostSendOrCall(from);
    if (frame instanceof Send send) {
      return send.context().call;
    }
    return frame instanceof Call call && call.tool().isWrite() ? call : null;
  }

  static @Nullable Frame innermostSendOrCall(@Nullable Frame from) {
    Frame frame = Frame.unclosed(from);
    while (frame != null && !(frame instanceof Call || frame instanceof Send)) {
      if (frame instanceof OutsideLayers) {
        return Call.nearestTo(frame);
      }
      frame = frame.parent();
    }
    return frame;
  }
}
