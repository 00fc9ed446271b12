package dev.holdfire.agent.heap;

import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Attaches values to the application's objects without keeping them alive or calling their {@code
 * hashCode}. A value must not refer strongly to its key.
 */
public final class WeakIdentityMap<K, V> {
  private final ConcurrentHashMap<Object, V> entries = new ConcurrentHashMap<>();

  public @Nullable V get(K key) {
    return entries.isEmpty() ? null : entries.get(new Lookup(key));
  }

  public void put(K key, V value) {
    entries.put(new WeakKey(key), value);
  }

  /** Takes no lock for an absent key, so that carriers of virtual threads may call it. */
  public @Nullable V remove(K key) {
    return get(key) == null ? null : entries.remove(new Lookup(key));
  }

  public V computeIfAbsent(K key, Supplier<V> create) {
    V value = get(key);
    return value != null ? value : entries.computeIfAbsent(new WeakKey(key), k -> create.get());
  }

  /** Atomically replaces the value; null stands for none, both ways. */
  public void update(K key, UnaryOperator<@Nullable V> change) {
    entries.compute(new WeakKey(key), (k, value) -> change.apply(value));
  }

  private interface Identity {
    @Nullable Object target();

    static boolean same(Identity one, @Nullable Object other) {
      Object target = one.target();
      return one == other
          || (target != null && other instanceof Identity that && target == that.target());
    }
  }

  private record Lookup(Object target) implements Identity {
    @Override
    public int hashCode() {
      return System.identityHashCode(target);
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return Identity.same(this, other);
    }
  }

  private final class WeakKey extends Janitor.Watch<Object> implements Identity {
    private final int hash;

    WeakKey(Object key) {
      super(key);
      hash = System.identityHashCode(key);
    }

    @Override
    public @Nullable Object target() {
      return get();
    }

    @Override
    protected void collected() {
      entries.remove(this);
    }

    @Override
    public int hashCode() {
      return hash;
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return Identity.same(this, other);
    }
  }
}
