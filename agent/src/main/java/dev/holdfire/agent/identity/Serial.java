package dev.holdfire.agent.identity;

import dev.holdfire.agent.heap.WeakIdentityMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;

/** An object's identity as a number that, unlike an identity hash, no other object has. */
record Serial(long number) {
  /** Keeps equal numbers of different processes apart. */
  private static final long PROCESS =
      ThreadLocalRandom.current().nextLong() ^ ProcessHandle.current().pid();

  private static final AtomicLong LAST = new AtomicLong();
  private static final WeakIdentityMap<Object, Serial> GIVEN = new WeakIdentityMap<>();

  static Serial of(Object value) {
    return GIVEN.computeIfAbsent(value, () -> new Serial(LAST.incrementAndGet()));
  }

  static boolean wasGivenTo(Object value) {
    return GIVEN.get(value) != null;
  }

  long[] words() {
    return new long[] {PROCESS, number};
  }
}
