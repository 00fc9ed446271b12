package dev.holdfire.agent.ledger;

import dev.holdfire.Outcome;
import dev.holdfire.agent.heap.Held;
import dev.holdfire.agent.identity.Digest;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The latest successes whose repeat would run anyway, kept only so that its span can name them.
 * Nearly every write ends here, so they are numbers in a ring, which cost the collector nothing.
 *
 * <p>Records are numbered from 1. Each names the one before it in its bucket, and a chain ends at a
 * number that the ring has overwritten. A bucket also has a bit for each key in its chain, so that
 * most new calls touch no record. Not thread-safe.
 */
final class PlainSuccesses {
  private static final int KEY = 0;
  private static final int ID = 2;
  private static final int ENDED_AT = 4;
  private static final int WINDOW = 5;
  private static final int ATTEMPTS = 6;
  private static final int PREVIOUS = 7;
  private static final int USER = 8;
  private static final int WORDS = 9;
  private static final int ABSENT = -1;
  private static final int KEY_BITS = 16;
  private static final long ALL_KEYS = (1L << KEY_BITS) - 1;

  private final int capacity;
  private long[] records = {};
  private long[] buckets = {};
  private long newest;

  PlainSuccesses(long bytes) {
    this.capacity = (int) Long.highestOneBit(Math.max(1, bytes / ((WORDS + 1) * Long.BYTES)));
  }

  /** Whether a record can stand for all that matters of this entry. */
  static boolean canHold(Entry entry, Ending ending) {
    Origin origin = entry.origin();
    return ending.outcome() == Outcome.APPLIED
        && ending.heldBytes() == 0
        && !entry.twinRefused()
        && origin.windows().replay() == 0
        && origin.boundArguments() == null
        && origin.slots().isEmpty();
  }

  void add(Digest call, Entry success, long endedAt) {
    int at = offset(newest + 1);
    if (at == records.length) {
      grow();
    }
    int bucket = bucket(call);
    records[at + KEY] = call.first();
    records[at + KEY + 1] = call.second();
    records[at + ID] = success.id().getMostSignificantBits();
    records[at + ID + 1] = success.id().getLeastSignificantBits();
    records[at + ENDED_AT] = endedAt;
    records[at + WINDOW] = success.origin().windows().settled();
    records[at + ATTEMPTS] = success.attempts();
    records[at + USER] = success.origin().user();
    long previous = buckets[bucket] >>> KEY_BITS;
    records[at + PREVIOUS] = previous;
    long keys = isKept(previous) ? buckets[bucket] & ALL_KEYS : 0;
    buckets[bucket] = (++newest << KEY_BITS) | keys | bit(call);
  }

  boolean has(Digest call) {
    return find(call) != ABSENT;
  }

  /** Removes the call's record, and gives it as an entry, which may have expired. */
  @Nullable Entry take(Digest call) {
    int at = find(call);
    if (at == ABSENT) {
      return null;
    }
    UUID id = new UUID(records[at + ID], records[at + ID + 1]);
    long window = records[at + WINDOW];
    Entry success =
        new Entry(
            new Origin(id, "", null, null, new Origin.Windows(window, window, 0), List.of())
                .madeBy(records[at + USER], null),
            (int) records[at + ATTEMPTS],
            false,
            false,
            Ending.of(Outcome.APPLIED, records[at + ENDED_AT], Held.NOTHING));
    records[at + KEY] = ~call.first();
    return success;
  }

  private int find(Digest call) {
    long bucket = newest == 0 ? 0 : buckets[bucket(call)];
    long number = (bucket & bit(call)) == 0 ? 0 : bucket >>> KEY_BITS;
    while (isKept(number)) {
      int at = offset(number);
      if (records[at + KEY] == call.first() && records[at + KEY + 1] == call.second()) {
        return at;
      }
      number = records[at + PREVIOUS];
    }
    return ABSENT;
  }

  private void grow() {
    if (newest == 0) {
      buckets = new long[capacity];
    }
    records = Arrays.copyOf(records, Math.max(WORDS, 2 * records.length));
  }

  private boolean isKept(long number) {
    return number > Math.max(0, newest - capacity);
  }

  private static long bit(Digest call) {
    return 1L << (call.second() & (KEY_BITS - 1));
  }

  private int offset(long number) {
    return WORDS * ((int) (number - 1) & (capacity - 1));
  }

  private int bucket(Digest call) {
    return (int) call.third() & (capacity - 1);
  }
}
