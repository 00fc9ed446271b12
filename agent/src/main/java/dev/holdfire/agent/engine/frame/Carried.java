package dev.holdfire.agent.engine.frame;

import dev.holdfire.agent.heap.Held;
import java.lang.ref.WeakReference;
import org.jspecify.annotations.Nullable;

/** What a {@link CallerSource} had on a caller's thread, for work that is done much later. */
public final class Carried {
  private final WeakReference<CallerSource> source;
  private @Nullable Object fresh;
  private volatile Held held = Held.NOTHING;

  Carried(CallerSource source, Object value) {
    this.source = new WeakReference<>(source);
    this.fresh = value;
  }

  /** Holds the value so that it pins no class loader, and returns its bytes. */
  public long hold() {
    if (fresh != null) {
      held = Held.ifSmall(fresh);
      fresh = null;
    }
    return held.bytes();
  }

  public void release() {
    held.release();
  }

  /** Gives this thread the value, and returns what takes it away. Null if it is gone. */
  public @Nullable Runnable enter() {
    CallerSource library = source.get();
    Object value = held.as(Object.class);
    return library == null || value == null ? null : library.enter(value);
  }
}
