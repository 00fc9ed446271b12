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
  private static final long MAX_BYTES = Math.min(7_500_000, Runtime.getRuntime().maxMemory() / 100);
  private static final int FEW_OBJECTS = 5_000;

  private static final ClassValue<Set<Box>> HUNG_ON =
      new ClassValue<>() {
        @Override
        protected Set<Box> computeValue(Class<?> type) {
          return ConcurrentHashMap.newKeySet();
        }
      };

  private final long bytes;
  private volatile @Nullable Box strong;
  private volatile @Nullable WeakReference<Box> hung;
  private volatile @Nullable WeakReference<@Nullable Object> unowned;

  private Held(long bytes) {
    this.bytes = bytes;
  }

  /** For a result. Null is a value. */
  public static Held of(@Nullable Object value) {
    if (value == null
        || value instanceof Long
        || value instanceof Integer
        || value instanceof Boolean) {
      return ofOwn(value, Long.BYTES);
    }
    return measured(value, new Footprint(value, MAX_BYTES, Integer.MAX_VALUE));
  }

  /**
   * For arguments and errors, which are only quoted, and must stay cheap in a flood of failures.
   */
  public static Held ifSmall(@Nullable Object value) {
    return measured(value, new Footprint(value, MAX_BYTES, FEW_OBJECTS));
  }

  /** For a number or a value of the agent's own classes, which needs no measuring. */
  public static Held ofOwn(@Nullable Object value, long bytes) {
    return hold(new Box(value, null), OVERHEAD + bytes);
  }

  /** What cannot be held safely is kept only while the application keeps it. */
  private static Held measured(@Nullable Object value, Footprint footprint) {
    if (footprint.canBeHeld()) {
      return hold(new Box(value, footprint.anchor()), OVERHEAD + footprint.bytes());
    }
    Held held = new Held(OVERHEAD);
    held.unowned = new WeakReference<>(value);
    return held;
  }

  private static Held hold(Box box, long bytes) {
    Held held = new Held(bytes);
    if (box.anchor == null) {
      held.strong = box;
    } else {
      held.hung = new WeakReference<>(box);
      HUNG_ON.get(box.anchor).add(box);
    }
    return held;
  }

  /** The estimate that its owner is charged. */
  public long bytes() {
    return bytes;
  }

  /** Null once it is released or its loader is gone. */
  public @Nullable Box open() {
    WeakReference<Box> box = hung;
    if (box != null) {
      return box.get();
    }
    WeakReference<@Nullable Object> weak = unowned;
    Object value = weak == null ? null : weak.get();
    return value != null ? new Box(value, null) : strong;
  }

  /** The value, if it is still held and of this type. */
  public <T> @Nullable T as(Class<T> type) {
    Box box = open();
    return box != null && type.isInstance(box.value) ? type.cast(box.value) : null;
  }

  /** The same value for another owner. */
  public Held copy() {
    if (unowned != null) {
      Held held = new Held(bytes);
      held.unowned = unowned;
      return held;
    }
    Box box = open();
    return box == null ? NOTHING : hold(new Box(box.value, box.anchor), bytes);
  }

  public void release() {
    Box box = open();
    if (box != null) {
      strong = null;
      hung = null;
      unowned = null;
      if (box.anchor != null) {
        HUNG_ON.get(box.anchor).remove(box);
      }
    }
  }

  /** Tells a held null from nothing held. Compared by identity, never through its value. */
  public static final class Box {
    private final @Nullable Object value;
    private final @Nullable Class<?> anchor;

    private Box(@Nullable Object value, @Nullable Class<?> anchor) {
      this.value = value;
      this.anchor = anchor;
    }

    /** For a value that is handed straight on, and never held. */
    public static Box of(@Nullable Object value) {
      return new Box(value, null);
    }

    public @Nullable Object value() {
      return value;
    }
  }
}
