package dev.holdfire.agent.ledger.memory;

import dev.holdfire.agent.ledger.Ending;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The endings whose objects one tool holds, numbered in a ring, oldest first. Not thread-safe. */
final class Shelf {
  private static final int NUMBERS = 1 << 23;
  private static final int MIN_PLACES = 8;

  final String tool;

  private @Nullable Item[] ring = new Item[MIN_PLACES];
  private int oldest;

  /** From the oldest item to the newest, with the gaps between. */
  private int span;

  private long itemBytes;

  /** Numbers come round again, so an item says which call it belongs to. */
  record Item(long owner, Ending ending) {
    private static final int OWN_BYTES = 32;

    long bytes() {
      return OWN_BYTES + ending.heldBytes();
    }
  }

  Shelf(String tool) {
    this.tool = tool;
  }

  /** 0 if it is empty. */
  long bytes() {
    return span == 0 ? 0 : itemBytes + (long) Integer.BYTES * ring.length;
  }

  boolean isFull() {
    return span == NUMBERS;
  }

  int oldest() {
    return oldest;
  }

  /** Returns its number. */
  int add(Item item) {
    if (span == ring.length) {
      resize(2 * span);
    }
    int number = (oldest + span) % NUMBERS;
    ring[placeOf(number)] = item;
    itemBytes += item.bytes();
    span++;
    return number;
  }

  @Nullable Item get(int number, long owner) {
    Item item = Math.floorMod(number - oldest, NUMBERS) < span ? ring[placeOf(number)] : null;
    return item != null && item.owner == owner ? item : null;
  }

  Item remove(int number) {
    Item item = Objects.requireNonNull(ring[placeOf(number)]);
    ring[placeOf(number)] = null;
    itemBytes -= item.bytes();
    while (span > 0 && ring[placeOf(oldest)] == null) {
      oldest = (oldest + 1) % NUMBERS;
      span--;
    }
    if (ring.length > MIN_PLACES && span < ring.length / 4) {
      resize(ring.length / 2);
    }
    return item;
  }

  private void resize(int places) {
    @Nullable Item[] resized = new Item[places];
    for (int number = oldest; number < oldest + span; number++) {
      resized[number & (places - 1)] = ring[placeOf(number)];
    }
    ring = resized;
  }

  private int placeOf(int number) {
    return number & (ring.length - 1);
  }
}
