package dev.holdfire.agent.integration.concurrent;

import dev.holdfire.agent.heap.WeakIdentityMap;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * Maps that are picked by a task's class. A map that is absent or empty answers without hashing its
 * key, which for a new object costs more than all else in a hook. So tasks that carry frames slow
 * few others.
 */
final class ByTaskClass<K, V> {
  private static final int MAPS = 256;

  private final AtomicReferenceArray<@Nullable WeakIdentityMap<K, V>> maps =
      new AtomicReferenceArray<>(MAPS);

  static boolean shareMap(Object task, Object other) {
    return place(task) == place(other);
  }

  @Nullable V get(Object task, K key) {
    WeakIdentityMap<K, V> map = maps.get(place(task));
    return map == null ? null : map.get(key);
  }

  @Nullable V remove(Object task, K key) {
    WeakIdentityMap<K, V> map = maps.get(place(task));
    return map == null ? null : map.remove(key);
  }

  /** For adding to it. */
  WeakIdentityMap<K, V> of(Object task) {
    int place = place(task);
    if (maps.get(place) == null) {
      maps.compareAndSet(place, null, new WeakIdentityMap<>());
    }
    return Objects.requireNonNull(maps.get(place));
  }

  private static int place(Object task) {
    return System.identityHashCode(task.getClass()) & (MAPS - 1);
  }
}
