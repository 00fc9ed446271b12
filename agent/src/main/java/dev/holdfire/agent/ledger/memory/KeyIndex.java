package dev.holdfire.agent.ledger.memory;

import dev.holdfire.agent.identity.Digest;

/**
 * Finds the address of a packed success by its key, in six bytes for each when room is short. A
 * cell has an address and eight bits of the key, so a new call seldom touches a page. The cells of
 * a page that is dropped stay, and match nothing, until the index is full and is built again. Not
 * thread-safe.
 */
final class KeyIndex {
  static final int NONE = 0;

  private static final int REMOVED = -1;
  private static final int TAG = 0xFF;
  private static final int MIN_CELLS = 16;

  private final int[] cells;
  private final int limit;
  private int taken;

  interface Addresses {
    boolean holds(int address, Digest call);
  }

  /**
   * An empty index for these successes and some more.
   *
   * @param isRoomy whether it may take thrice the bytes, for short searches and few rebuilds
   */
  KeyIndex(int successes, boolean isRoomy) {
    this.cells = new int[MIN_CELLS + (isRoomy ? 5 * successes : successes + successes / 2)];
    this.limit = isRoomy ? cells.length / 2 : cells.length - cells.length / 6;
  }

  /** Maps the top of a digest's word evenly to a number below {@code bound}. */
  static int spread(long word, int bound) {
    return (int) (((word >>> Integer.SIZE) * bound) >>> Integer.SIZE);
  }

  int find(Digest call, Addresses addresses) {
    long key = call.first();
    for (int at = spread(key, cells.length); cells[at] != NONE; at = after(at)) {
      int cell = cells[at];
      if (((cell ^ key) & TAG) == 0 && addresses.holds(cell >>> Byte.SIZE, call)) {
        return cell >>> Byte.SIZE;
      }
    }
    return NONE;
  }

  /** The key is the first word of a digest, and the address has 24 bits. */
  void add(long key, int address) {
    int at = spread(key, cells.length);
    while (cells[at] != NONE && cells[at] != REMOVED) {
      at = after(at);
    }
    taken += cells[at] == NONE ? 1 : 0;
    cells[at] = cell(key, address);
  }

  /** Frees the cell for the next success of the same call, or those would pile up in one place. */
  void remove(long key, int address) {
    for (int at = spread(key, cells.length); cells[at] != NONE; at = after(at)) {
      if (cells[at] == cell(key, address)) {
        cells[at] = REMOVED;
        return;
      }
    }
  }

  boolean isFull() {
    return taken >= limit;
  }

  boolean isTooLargeFor(int successes) {
    return cells.length > MIN_CELLS + 10L * successes;
  }

  long bytes() {
    return (long) Integer.BYTES * cells.length;
  }

  private int after(int at) {
    return at + 1 == cells.length ? 0 : at + 1;
  }

  private static int cell(long key, int address) {
    return (address << Byte.SIZE) | ((int) key & TAG);
  }
}
