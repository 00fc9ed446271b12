package dev.holdfire.agent.heap;

import java.lang.ref.WeakReference;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * An application object that the agent keeps until its one owner releases it, without pinning a
 * class loader. An object that refers to a loader that could be discarded is hung on one of that
 * loader's classes and reached weakly, so that it lives exactly as long as the loader.
 */
public final class Held {
  /** Holds nothing. */
  public static final Held NOTHING = new Held(0);

  private static final int OVERHEAD = 128;
  private static final long MAX_BYTES = Math.min(16 << 20, Runtime.getRuntime().maxMemory() / 50);

  /** What lies further from an error than this is a client or a pool, which lives anyway. */
  private static final long ERROR_BYTES = 128 << 10;

  private static final ClassValue<Set<Box>> HUNG_ON =
      new ClassValue<>() {
        @Override
        protected Set<Box> computeValue(Class<?> type) {
          return ConcurrentHashMap.newKeySet();
        }
      };

  private final long bytes;
  private volatile @Nullable Box strong;
  private volatile @Nullable WeakReference<Box> weak;

  private Held(long bytes) {
    this.bytes = bytes;
  }

  /** Gives {@link #NOTHING} for a value that is too large. Null is a value. */
  public static Held of(@Nullable Object value) {
    boolean isError = value instanceof Throwable;
    Footprint footprint = new Footprint(value, isError ? ERROR_BYTES : MAX_BYTES);
    if (footprint.bytes() > MAX_BYTES) {
      return NOTHING;
    }
    Box box = new Box(value, footprint.anchor(), footprint.isAnchorable());
    return hold(box, OVERHEAD + footprint.bytes());
  }

  private static Held hold(Box box, long bytes) {
    Held held = new Held(bytes);
    if (box.anchorable && box.anchor == null) {
      held.strong = box;
    } else {
      held.weak = new WeakReference<>(box);
      if (box.anchorable && box.anchor != null) {
        HUNG_ON.get(box.anchor).add(box);
      }
    }
    return held;
  }

  /** The estimate that its owner is charged. */
  public long bytes() {
    return bytes;
  }

  /** Null once it is released or its loader is gone. */
  public @Nullable Box open() {
    Box box = strong;
    WeakReference<Box> reference = weak;
    return box != null || reference == null ? box : reference.get();
  }

  /** The value, if it is still held and of this type. */
  public <T> @Nullable T as(Class<T> type) {
    Box box = open();
    return box != null && type.isInstance(box.value) ? type.cast(box.value) : null;
  }

  /** The same value for another owner. */
  public Held copy() {
    Box box = open();
    return box == null ? NOTHING : hold(new Box(box.value, box.anchor, box.anchorable), bytes);
  }

  public void release() {
    Box box = open();
    if (box != null) {
      strong = null;
      weak = null;
      if (box.anchor != null) {
        HUNG_ON.get(box.anchor).remove(box);
      }
    }
  }

  /** Tells a held null from nothing held. Compared by identity, never through its value. */
  public static final class Box {
    private final @Nullable Object value;
    private final @Nullable Class<?> anchor;
    private final boolean anchorable;

    private Box(@Nullable Object value, @Nullable Class<?> anchor, boolean anchorable) {
      this.value = value;
      this.anchor = anchor;
      this.anchorable = anchorable;
    }

    public @Nullable Object value() {
      return value;
    }
  }
}
