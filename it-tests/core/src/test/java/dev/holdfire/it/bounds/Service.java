package dev.holdfire.it.bounds;

import dev.holdfire.Mutating;
import dev.holdfire.ReadOnly;

/** Tools that only count, so that whatever fills the heap is the agent's. */
final class Service {
  int writes;
  boolean down;

  @Mutating
  void create(int order) {
    write();
  }

  @Mutating
  void refund(int order) {
    write();
  }

  @ReadOnly
  int find(int order) {
    failIfDown();
    return order;
  }

  void write() {
    writes++;
    failIfDown();
  }

  private void failIfDown() {
    if (down) {
      throw new Down();
    }
  }

  static final class Down extends RuntimeException {}
}
