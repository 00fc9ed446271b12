package dev.holdfire.agent.heap;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A {@link WeakIdentityMap} that is mostly asked about new objects which it does not hold. Their
 * first identity hash costs more than a search of a few entries, so a few are kept without one.
 *
 * <p>Every task in the JVM is such a question, and may cost 20 ns in all. A miss takes about 4 ns
 * here, and 20 to 30 ns in the plain map.
 */
public final class SparseWeakMap<K, V> {
  static final int FEW = 8;

  private static final VarHandle ENTRIES = Handles.of(MethodHandles.lookup(), "few", Entry[].class);

  private volatile Entry[] few = {};
  private final WeakIdentityMap<K, V> rest = new WeakIdentityMap<>();
  private volatile boolean hasOverflowed;

  public @Nullable V get(K key) {
    Entry entry = find(few, key);
    return entry != null ? valueOf(entry) : hasOverflowed ? rest.get(key) : null;
  }

  /** The lock keeps two threads from putting one key both among the few and among the rest. */
  public synchronized void put(K key, V value) {
    if (rest.get(key) != null || !putAmongFew(key, value)) {
      hasOverflowed = true;
      rest.put(key, value);
    }
  }

  /** Takes no lock for an absent key. */
  public @Nullable V remove(K key) {
    for (Entry entry = find(few, key); entry != null; entry = find(few, key)) {
      if (drop(entry)) {
        return valueOf(entry);
      }
    }
    return hasOverflowed ? rest.remove(key) : null;
  }

  private boolean putAmongFew(K key, V value) {
    while (true) {
      Entry[] before = few;
      int place = Arrays.asList(before).indexOf(find(before, key));
      if (place < 0 && before.length == FEW) {
        return false;
      }
      Entry[] after = Arrays.copyOf(before, place < 0 ? before.length + 1 : before.length);
      after[place < 0 ? before.length : place] = new Entry(key, value, this);
      if (ENTRIES.compareAndSet(this, before, after)) {
        return true;
      }
    }
  }

  private boolean drop(Entry entry) {
    while (true) {
      Entry[] before = few;
      int place = Arrays.asList(before).indexOf(entry);
      if (place < 0) {
        return false;
      }
      Entry[] after = Arrays.copyOf(before, before.length - 1);
      if (place < after.length) {
        after[place] = before[after.length];
      }
      if (ENTRIES.compareAndSet(this, before, after)) {
        return true;
      }
    }
  }

  private static @Nullable Entry find(Entry[] entries, Object key) {
    for (Entry entry : entries) {
      if (entry.refersTo(key)) {
        return entry;
      }
    }
    return null;
  }

  @SuppressWarnings("unchecked") // Only put makes entries.
  private V valueOf(Entry entry) {
    return (V) entry.value;
  }

  private static final class Entry extends Janitor.Watch<Object> {
    private final Object value;
    private final SparseWeakMap<?, ?> map;

    Entry(Object key, Object value, SparseWeakMap<?, ?> map) {
      super(key);
      this.value = value;
      this.map = map;
    }

    @Override
    protected void collected() {
      map.drop(this);
    }
  }
}
