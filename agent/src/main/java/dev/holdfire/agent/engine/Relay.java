package dev.holdfire.agent.engine;

import dev.holdfire.agent.engine.Passage.Reach;
import org.jspecify.annotations.Nullable;

/**
 * Stands between a source and one subscriber, and takes their signals through a {@link Passage}. A
 * subclass for each library is that library's subscriber and subscription. The public methods have
 * the names that most libraries use, and the subclass overrides the {@code pass} methods for the
 * signals that its type has.
 */
public abstract class Relay {
  private static final Passage UNOPENED = new Passage(null, null);

  private Passage passage = UNOPENED;

  /**
   * The thread that is subscribing or requesting, since a source often answers at once. Only set
   * during that call, because pools erase their threads' locals between tasks.
   */
  private @Nullable Strand asking;

  /** Subscribes to the source. */
  public final void open(Passage through, Object source) {
    passage = through;
    Strand here = Strand.current();
    Frame displaced = Frames.resume(through.inside, here);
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
  public final Relay through(Passage through) {
    passage = through;
    return this;
  }

  /** Cancels the source, and gives the subscriber an error in its name. */
  public final void abort(Throwable error) {
    passCancel();
    onError(error);
  }

  protected final void receiveSubscription() {
    if (passage.reach == Reach.END) {
      passSubscription(true);
      return;
    }
    Strand here = here();
    Frame displaced = Frames.resume(passage.outside, here);
    try {
      passSubscription(passage.watchesRequests());
    } finally {
      here.swap(displaced);
    }
  }

  public final void onNext(@Nullable Object item) {
    if (passage.reach == Reach.END) {
      passItem(item);
      return;
    }
    Strand here = here();
    Frame displaced = Frames.resume(passage.outside, here);
    try {
      if (passage.reach == Reach.ITEMS) {
        passWatchedItem(item);
      } else {
        passItem(item);
      }
    } finally {
      here.swap(displaced);
    }
  }

  private void passWatchedItem(@Nullable Object item) {
    try (Telemetry.Scope unused = passage.spanGoingDown()) {
      passage.item(item);
      passItem(item);
    }
  }

  /** For types whose one item is also their last signal. */
  protected final void receiveOnlyItem(@Nullable Object item) {
    Strand here = here();
    Frame displaced = Frames.resume(passage.outside, here);
    try (Telemetry.Scope unused = passage.spanGoingDown()) {
      passage.item(item);
      if (passage.completed()) {
        passItem(item);
      }
    } finally {
      here.swap(displaced);
    }
  }

  public final void onComplete() {
    Strand here = here();
    Frame displaced = Frames.resume(passage.outside, here);
    try (Telemetry.Scope unused = passage.spanGoingDown()) {
      if (passage.completed()) {
        passCompletion();
      }
    } finally {
      here.swap(displaced);
    }
  }

  public final void onError(Throwable error) {
    Strand here = here();
    Frame displaced = Frames.resume(passage.outside, here);
    try (Telemetry.Scope unused = passage.spanGoingDown()) {
      passage.failed(error, () -> passError(error));
    } finally {
      here.swap(displaced);
    }
  }

  public final void request(long count) {
    if (passage.reach == Reach.END) {
      passRequest(count);
      return;
    }
    Strand here = here();
    boolean isNested = asking == here;
    Frame displaced = Frames.resume(passage.inside, here);
    if (!isNested) {
      asking = here;
    }
    try (Telemetry.Scope unused = passage.spanGoingUp()) {
      passRequest(count);
    } finally {
      if (!isNested) {
        asking = null;
      }
      here.swap(displaced);
    }
  }

  public final void cancel() {
    Strand here = here();
    Frame displaced = Frames.resume(passage.inside, here);
    try {
      passCancel();
    } finally {
      here.swap(displaced);
      passage.cancelled();
    }
  }

  private Strand here() {
    Strand known = asking;
    return known != null && known.isCurrent() ? known : Strand.current();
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
