package dev.holdfire.agent.integration.concurrent;

import dev.holdfire.agent.heap.WeakIdentityMap;
import java.util.List;
import java.util.stream.Stream;

/**
 * Maps that are picked by a task's class. An empty map answers without hashing its key, which for a
 * new object costs more than all else in a hook. So tasks that carry frames slow few others.
 */
final class ByTaskClass<K, V> {
  private static final int MAPS = 256;

  private final List<WeakIdentityMap<K, V>> maps =
      Stream.generate(WeakIdentityMap<K, V>::new).limit(MAPS).toList();

  WeakIdentityMap<K, V> of(Object task) {
    return maps.get(System.identityHashCode(task.getClass()) & (MAPS - 1));
  }
}
