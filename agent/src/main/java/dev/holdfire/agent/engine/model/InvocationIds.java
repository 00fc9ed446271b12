package dev.holdfire.agent.engine.model;

import java.util.Comparator;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;

/** Version 7 UUIDs. They carry the time to the nanosecond, so order needs no shared counter. */
public final class InvocationIds {
  public static final Comparator<UUID> OLDEST_FIRST =
      Comparator.comparingLong(UUID::getMostSignificantBits)
          .thenComparingLong(UUID::getLeastSignificantBits);

  public static final int VERSION = 7;

  private static final long NANOS_PER_MILLI = 1_000_000;

  private InvocationIds() {}

  public static UUID next(long now) {
    long millis = now / NANOS_PER_MILLI;
    long nanos = now % NANOS_PER_MILLI;
    long versionAndTime = (millis << 16) | (VERSION << 12) | (nanos >>> 8);
    long random = ThreadLocalRandom.current().nextLong() >>> 10;
    return new UUID(versionAndTime, Long.MIN_VALUE | ((nanos & 0xFF) << 54) | random);
  }
}
