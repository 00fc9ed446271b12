package dev.holdfire.agent.engine;

import org.jspecify.annotations.Nullable;

/**
 * A place in one subscription where frames change. Whatever goes up to the source runs inside;
 * whatever goes down to the subscriber runs outside, on any thread. Subclasses watch the signals.
 */
public class Passage {
  final @Nullable Frame inside;
  final @Nullable Frame outside;
  final Reach reach;

  /** How much of a subscription it takes part in. Each step up costs every item some time. */
  protected enum Reach {
    /** Only completion, failure and cancellation. All else comes in the right frames anyway. */
    END,
    /** Also the frames of every other signal. */
    FRAMES,
    /** Also {@link #item}, and the span around each. */
    ITEMS
  }

  public Passage(@Nullable Frame inside, @Nullable Frame outside) {
    this(inside, outside, Reach.FRAMES);
  }

  protected Passage(@Nullable Frame inside, @Nullable Frame outside, Reach reach) {
    this.reach = reach;
    this.inside = inside;
    this.outside = outside;
  }

  /** False if the subscriber may keep the source's own subscription, and fuse with it. */
  protected boolean watchesRequests() {
    return true;
  }

  /** Sets the current span while the source is subscribed to or asked. Null leaves it as it is. */
  Telemetry.@Nullable Scope spanGoingUp() {
    return null;
  }

  /** The same while the subscriber is told something. */
  Telemetry.@Nullable Scope spanGoingDown() {
    return null;
  }

  /** Before the subscriber gets it. */
  protected void item(@Nullable Object item) {}

  /** Returns whether the subscriber is told. */
  protected boolean completed() {
    return true;
  }

  /** Runs the delivery, if the subscriber is to be told. */
  protected void failed(Throwable error, Runnable delivery) {
    delivery.run();
  }

  /** After the source has been told. It may follow any other signal. */
  protected void cancelled() {}

  /** The source threw, in place of a signal. Libraries do that with errors they call fatal. */
  protected void threw(Throwable error) {}
}
