package dev.holdfire.agent.integration.reactive;

import dev.holdfire.agent.engine.frame.Frame;
import dev.holdfire.agent.engine.frame.Frames;
import dev.holdfire.agent.engine.signal.Relay;
import dev.holdfire.agent.engine.signal.SubscriptionBoundary;
import org.jspecify.annotations.Nullable;

/**
 * Makes a source give its signals in the frames in which it was subscribed to, whichever thread
 * they come on. Outside any frame a subscription is left as it is.
 */
public final class Following extends SubscriptionBoundary {
  /** Until then, the subscribers of shared sources need no shielding from each other's frames. */
  private static volatile boolean frameWasShared;

  private Following(@Nullable Frame frame) {
    super(frame, frame);
  }

  /** False in the common case, in which nothing else need be looked at. */
  public static boolean mayBeNeeded() {
    return frameWasShared || Frames.mayCapture();
  }

  /** Null if the subscriber needs no relay. */
  public static @Nullable SubscriptionBoundary ofSource(Object subscriber) {
    Frame frame = Frames.capture();
    return frame == null || subscriber instanceof Relay ? null : new Following(frame);
  }

  /** For a source that is subscribed to once, in its first subscriber's frames, and serves many. */
  public static @Nullable SubscriptionBoundary ofSharedSource(Object subscriber) {
    Frame frame = Frames.capture();
    if (frame != null && !frameWasShared) {
      frameWasShared = true;
    }
    return !frameWasShared || subscriber instanceof Relay ? null : new Following(frame);
  }

  @Override
  protected boolean watchesRequests() {
    return false;
  }
}
