package dev.holdfire.agent.engine.signal;

import dev.holdfire.agent.engine.frame.Frame;
import dev.holdfire.agent.engine.model.Telemetry;
import org.jspecify.annotations.Nullable;

/**
 * A place in one subscription where frames change. Whatever goes up to the source runs inside;
 * whatever goes down to the subscriber runs outside, on any thread. Subclasses watch the signals.
 */
public class SubscriptionBoundary {
  private final @Nullable Frame inside;
  private final @Nullable Frame outside;
  private final Reach reach;

  /** How much of a subscription it takes part in. Each step up costs every item some time. */
  protected enum Reach {
    /** Only completion, failure and cancellation. All else comes in the right frames anyway. */
    END,
    /** Also the frames of every other signal. */
    FRAMES,
    /** Also {@link #item}, and the span around each. */
    ITEMS
  }

  public SubscriptionBoundary(@Nullable Frame inside, @Nullable Frame outside) {
    this(inside, outside, Reach.FRAMES);
  }

  protected SubscriptionBoundary(@Nullable Frame inside, @Nullable Frame outside, Reach reach) {
    this.reach = reach;
    this.inside = inside;
    this.outside = outside;
  }

  final @Nullable Frame inside() {
    return inside;
  }

  final @Nullable Frame outside() {
    return outside;
  }

  final Reach reach() {
    return reach;
  }

  /** False if the subscriber may keep the source's own subscription, and fuse with it. */
  protected boolean watchesRequests() {
    return true;
  }

  /** Sets the current span while the source is subscribed to or asked. Null leaves it as it is. */
  protected Telemetry.@Nullable Scope spanGoingUp() {
    return null;
  }

  /** The same while the subscriber is told something. */
  protected Telemetry.@Nullable Scope spanGoingDown() {
    return null;
  }

  /** Sees an item before the subscriber does. */
  protected void item(@Nullable Object item) {}

  /** Returns whether the subscriber is told. */
  protected boolean completed() {
    return true;
  }

  /** Runs the delivery, if the subscriber is to be told. */
  protected void failed(Throwable error, Runnable delivery) {
    delivery.run();
  }

  /** Runs after the source has been cancelled, which may follow any other signal. */
  protected void cancelled() {}

  /** The source threw, in place of a signal. Libraries do that with errors they call fatal. */
  protected void threw(Throwable error) {}
}
