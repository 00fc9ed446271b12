package dev.holdfire.agent.heap;

import java.lang.ref.WeakReference;
import java.util.List;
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
  public static final Held NOTHING = new Held(0, List.of(), null);

  /** What a method that returns nothing gives. It costs nothing, and is never released. */
  public static final Held NULL = new Held(0, List.of(), Box.of(null));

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
  private final List<SharedGraph> shared;

  /** A {@link Box}, a {@link Hung} box, an {@link Unowned} value, or null once it is released. */
  private volatile @Nullable Object content;

  private static final class Hung extends WeakReference<Box> {
    Hung(Box box) {
      super(box);
    }
  }

  private static final class Unowned extends WeakReference<Object> {
    Unowned(Object value) {
      super(value);
    }
  }

  private Held(long bytes, List<SharedGraph> shared, @Nullable Object content) {
    this.bytes = bytes;
    this.shared = shared;
    this.content = content;
  }

  /** For a result. Null is a value. */
  public static Held of(@Nullable Object value) {
    if (value == null) {
      return NULL;
    } else if (value instanceof Long || value instanceof Integer || value instanceof Boolean) {
      return ofOwn(value, Long.BYTES);
    } else if (value instanceof String text && Footprint.bytesOf(text) < Footprint.LARGE) {
      return ofOwn(text, Footprint.bytesOf(text));
    }
    return measured(value, Footprint.apartFromShared(value, MAX_BYTES));
  }

  /**
   * For arguments and errors, which are only quoted, and must stay cheap in a flood of failures.
   */
  public static Held ifSmall(@Nullable Object value) {
    return value == null ? NULL : measured(value, Footprint.whole(value, MAX_BYTES, FEW_OBJECTS));
  }

  /** For a number or a value of the agent's own classes, which needs no measuring. */
  public static Held ofOwn(@Nullable Object value, long bytes) {
    return hold(new Box(value, null), OVERHEAD + bytes, List.of());
  }

  /** What cannot be held safely is kept only while the application keeps it. */
  private static Held measured(Object value, Footprint footprint) {
    if (!footprint.canBeHeld()) {
      return new Held(OVERHEAD, List.of(), new Unowned(value));
    }
    Box box = new Box(value, footprint.anchor());
    return hold(box, OVERHEAD + footprint.bytes(), footprint.shared());
  }

  private static Held hold(Box box, long bytes, List<SharedGraph> shared) {
    if (box.anchor == null) {
      return new Held(bytes, shared, box);
    }
    HUNG_ON.get(box.anchor).add(box);
    return new Held(bytes, shared, new Hung(box));
  }

  /** The estimate that its owner is charged, apart from what is {@link #shared}. */
  public long bytes() {
    return bytes;
  }

  /** What other results refer to as well. An owner of several is charged once for each graph. */
  public List<SharedGraph> shared() {
    return shared;
  }

  /** Null once it is released or its loader is gone. */
  public @Nullable Box open() {
    Object held = content;
    if (held instanceof Hung hung) {
      return hung.get();
    } else if (held instanceof Unowned unowned) {
      Object value = unowned.get();
      return value == null ? null : new Box(value, null);
    }
    return (Box) held;
  }

  /** The value, if it is still held and of this type. */
  public <T> @Nullable T as(Class<T> type) {
    Box box = open();
    return box != null && type.isInstance(box.value) ? type.cast(box.value) : null;
  }

  /** The same value for another owner. */
  public Held copy() {
    if (bytes == 0) {
      return this;
    } else if (content instanceof Unowned unowned) {
      return new Held(bytes, shared, unowned);
    }
    Box box = open();
    return box == null ? NOTHING : hold(new Box(box.value, box.anchor), bytes, shared);
  }

  public void release() {
    if (bytes > 0) {
      Box box = content instanceof Hung hung ? hung.get() : null;
      content = null;
      if (box != null && box.anchor != null) {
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
