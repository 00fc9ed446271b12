package dev.holdfire.agent.engine.signal;

import dev.holdfire.agent.engine.frame.Frame;
import dev.holdfire.agent.engine.frame.Frames;
import dev.holdfire.agent.engine.frame.ThreadState;
import dev.holdfire.agent.engine.model.Telemetry;
import dev.holdfire.agent.engine.signal.SubscriptionBoundary.Reach;
import org.jspecify.annotations.Nullable;

/**
 * Stands between a source and one subscriber, and takes their signals through a {@link
 * SubscriptionBoundary}. A subclass for each library is that library's subscriber and subscription.
 * The public methods have the names that most libraries use, and the subclass overrides the {@code
 * pass} methods for the signals that its type has.
 */
public abstract class Relay {
  private static final SubscriptionBoundary UNOPENED = new SubscriptionBoundary(null, null);

  private SubscriptionBoundary boundary = UNOPENED;

  /**
   * The thread that is subscribing or requesting, since a source often answers at once. It is set
   * only during that call, because pools erase their threads' locals between tasks.
   */
  private @Nullable ThreadState asking;

  /** Subscribes to the source. */
  public final void open(SubscriptionBoundary through, Object source) {
    boundary = through;
    ThreadState here = ThreadState.current();
    Frame displaced = Frames.resume(through.inside(), here);
    asking = here;
    try (Telemetry.Scope unused = through.spanGoingUp()) {
      subscribeTo(source);
    } catch (Throwable thrown) {
      through.threw(thrown);
      throw thrown;
    } finally {
      asking = null;
      here.swap(displaced);
    }
  }

  /** For a relay that the library itself subscribes. */
  public final Relay through(SubscriptionBoundary through) {
    boundary = through;
    return this;
  }

  /** Cancels the source, and gives the subscriber an error in its name. */
  public final void abort(Throwable error) {
    passCancel();
    onError(error);
  }

  protected final void receiveSubscription() {
    if (boundary.reach() == Reach.END) {
      passSubscription(true);
      return;
    }
    ThreadState here = here();
    Frame displaced = Frames.resume(boundary.outside(), here);
    try {
      passSubscription(boundary.watchesRequests());
    } finally {
      here.swap(displaced);
    }
  }

  public final void onNext(@Nullable Object item) {
    if (boundary.reach() == Reach.END) {
      passItem(item);
      return;
    }
    ThreadState here = here();
    Frame displaced = Frames.resume(boundary.outside(), here);
    try {
      if (boundary.reach() == Reach.ITEMS) {
        passWatchedItem(item);
      } else {
        passItem(item);
      }
    } finally {
      here.swap(displaced);
    }
  }

  private void passWatchedItem(@Nullable Object item) {
    try (Telemetry.Scope unused = boundary.spanGoingDown()) {
      boundary.item(item);
      passItem(item);
    }
  }

  /** For types whose one item is also their last signal. */
  protected final void receiveOnlyItem(@Nullable Object item) {
    ThreadState here = here();
    Frame displaced = Frames.resume(boundary.outside(), here);
    try (Telemetry.Scope unused = boundary.spanGoingDown()) {
      boundary.item(item);
      if (boundary.completed()) {
        passItem(item);
      }
    } finally {
      here.swap(displaced);
    }
  }

  public final void onComplete() {
    ThreadState here = here();
    Frame displaced = Frames.resume(boundary.outside(), here);
    try (Telemetry.Scope unused = boundary.spanGoingDown()) {
      if (boundary.completed()) {
        passCompletion();
      }
    } finally {
      here.swap(displaced);
    }
  }

  public final void onError(Throwable error) {
    ThreadState here = here();
    Frame displaced = Frames.resume(boundary.outside(), here);
    try (Telemetry.Scope unused = boundary.spanGoingDown()) {
      boundary.failed(error, () -> passError(error));
    } finally {
      here.swap(displaced);
    }
  }

  public final void request(long count) {
    if (boundary.reach() == Reach.END) {
      passRequest(count);
      return;
    }
    ThreadState here = here();
    boolean isNested = asking == here;
    Frame displaced = Frames.resume(boundary.inside(), here);
    if (!isNested) {
      asking = here;
    }
    try (Telemetry.Scope unused = boundary.spanGoingUp()) {
      passRequest(count);
    } finally {
      if (!isNested) {
        asking = null;
      }
      here.swap(displaced);
    }
  }

  public final void cancel() {
    ThreadState here = here();
    Frame displaced = Frames.resume(boundary.inside(), here);
    try {
      passCancel();
    } finally {
      here.swap(displaced);
      boundary.cancelled();
    }
  }

  private ThreadState here() {
    ThreadState known = asking;
    return known != null && known.isCurrent() ? known : ThreadState.current();
  }

  protected abstract void subscribeTo(Object source);

  /** Gives the subscriber this relay as its subscription, or else the source's own. */
  protected abstract void passSubscription(boolean throughRelay);

  protected void passItem(@Nullable Object item) {}

  protected void passCompletion() {}

  protected abstract void passError(Throwable error);

  protected void passRequest(long count) {}

  /** Does nothing if the source has given no subscription. */
  protected abstract void passCancel();
}
