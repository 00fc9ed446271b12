package dev.holdfire.agent.ledger;

import dev.holdfire.agent.log.Log;
import java.util.concurrent.atomic.AtomicLong;

/** Counts and logs the calls whose hold ended while they were in doubt. */
public final class Expiries {
  private final AtomicLong count = new AtomicLong();

  public void add(String tool, String id) {
    long soFar = count.incrementAndGet();
    Log.warn(
        "expired " + tool,
        () ->
            "The hold on %s (invocation %s) expired while it was still in doubt: a repeat would run again. Expired in doubt so far: %d."
                .formatted(tool, id, soFar));
  }

  public long count() {
    return count.get();
  }
}
