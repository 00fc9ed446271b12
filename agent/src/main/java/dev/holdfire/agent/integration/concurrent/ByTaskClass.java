package dev.holdfire.agent.integration.concurrent;

import java.util.Objects;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Stores that are picked by a task's class, so that tasks which carry frames slow few others. */
final class ByTaskClass<S> {
  private static final int STORES = 256;

  private final AtomicReferenceArray<@Nullable S> stores = new AtomicReferenceArray<>(STORES);
  private final Supplier<S> create;

  ByTaskClass(Supplier<S> create) {
    this.create = create;
  }

  static boolean shareStore(Object task, Object other) {
    return place(task) == place(other);
  }

  /** Null if nothing was ever added to it. */
  @Nullable S find(Object task) {
    return stores.get(place(task));
  }

  S forAdding(Object task) {
    int place = place(task);
    if (stores.get(place) == null) {
      stores.compareAndSet(place, null, create.get());
    }
    return Objects.requireNonNull(stores.get(place));
  }

  private static int place(Object task) {
    return System.identityHashCode(task.getClass()) & (STORES - 1);
  }
}
