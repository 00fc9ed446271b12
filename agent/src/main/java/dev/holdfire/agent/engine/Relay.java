package dev.holdfire.agent.engine;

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

  /** Subscribes to the source. */
  public final void open(Passage through, Object source) {
    passage = through;
    Frame displaced = Frames.resume(through.inside);
    try (Telemetry.Scope unused = through.spanGoingUp()) {
      subscribeTo(source);
    } catch (Throwable thrown) {
      through.threw(thrown);
      throw thrown;
    } finally {
      Frames.restore(displaced);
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
    Frame displaced = Frames.resume(passage.outside);
    try {
      passSubscription(passage.watchesRequests());
    } finally {
      Frames.restore(displaced);
    }
  }

  public final void onNext(@Nullable Object item) {
    // One look-up of the thread, since every item comes here.
    Strand here = Strand.current();
    Frame displaced = Frames.resume(passage.outside, here);
    try (Telemetry.Scope unused = passage.spanGoingDown()) {
      passage.item(item);
      passItem(item);
    } finally {
      here.swap(displaced);
    }
  }

  /** For types whose one item is also their last signal. */
  protected final void receiveOnlyItem(@Nullable Object item) {
    Frame displaced = Frames.resume(passage.outside);
    try (Telemetry.Scope unused = passage.spanGoingDown()) {
      passage.item(item);
      if (passage.completed()) {
        passItem(item);
      }
    } finally {
      Frames.restore(displaced);
    }
  }

  public final void onComplete() {
    Frame displaced = Frames.resume(passage.outside);
    try (Telemetry.Scope unused = passage.spanGoingDown()) {
      if (passage.completed()) {
        passCompletion();
      }
    } finally {
      Frames.restore(displaced);
    }
  }

  public final void onError(Throwable error) {
    Frame displaced = Frames.resume(passage.outside);
    try (Telemetry.Scope unused = passage.spanGoingDown()) {
      passage.failed(error, () -> passError(error));
    } finally {
      Frames.restore(displaced);
    }
  }

  public final void request(long count) {
    Frame displaced = Frames.resume(passage.inside);
    try (Telemetry.Scope unused = passage.spanGoingUp()) {
      passRequest(count);
    } finally {
      Frames.restore(displaced);
    }
  }

  public final void cancel() {
    Frame displaced = Frames.resume(passage.inside);
    try {
      passCancel();
    } finally {
      Frames.restore(displaced);
      passage.cancelled();
    }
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
