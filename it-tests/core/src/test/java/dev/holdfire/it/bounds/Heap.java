package dev.holdfire.it.bounds;

final class Heap {
  private Heap() {}

  /** The bytes of what is reachable. */
  static long used() {
    System.gc();
    return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
  }
}
