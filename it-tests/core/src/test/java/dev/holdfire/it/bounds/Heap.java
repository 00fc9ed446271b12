package dev.holdfire.it.bounds;

import java.lang.management.ManagementFactory;
import java.lang.management.MemoryType;

final class Heap {
  private Heap() {}

  /**
   * The bytes of what is reachable. They are read as the collection left them, since a thread that
   * allocates afterwards reserves megabytes at once.
   */
  static long used() {
    System.gc();
    return ManagementFactory.getMemoryPoolMXBeans().stream()
        .filter(pool -> pool.getType() == MemoryType.HEAP)
        .mapToLong(pool -> pool.getCollectionUsage().getUsed())
        .sum();
  }
}
