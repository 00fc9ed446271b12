package dev.holdfire.agent.ledger.sql;

import dev.holdfire.agent.heap.Held;
import dev.holdfire.agent.heap.RecentObjects;
import dev.holdfire.agent.ledger.Clock;
import dev.holdfire.agent.ledger.Ending;
import dev.holdfire.agent.ledger.Entry;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.UUID;

/**
 * The errors and arguments of this process's calls in doubt. They are never stored, yet a refusal
 * in this process has the error as its cause, and an explanation lists the arguments.
 */
final class LocalQuotes {
  private static final int MAX_CALLS = 10_000;

  private final RecentObjects objects;
  private final Map<UUID, Quote> byInvocation =
      Collections.synchronizedMap(
          new LinkedHashMap<>() {
            @Override
            protected boolean removeEldestEntry(Map.Entry<UUID, Quote> eldest) {
              return size() > MAX_CALLS;
            }
          });

  private record Quote(Held error, Held arguments) {}

  LocalQuotes(long bytes, Clock clock) {
    this.objects = new RecentObjects(bytes, clock::now);
  }

  void takeOver(UUID id, Ending ending) {
    if (ending.outcome().isInDoubt()) {
      byInvocation.put(id, new Quote(takeOver(ending.error()), takeOver(ending.arguments())));
    }
  }

  Entry addTo(Entry stored) {
    Ending ending = stored.ending();
    Quote quote =
        ending == null || !ending.outcome().isInDoubt() ? null : byInvocation.get(stored.id());
    if (ending == null || quote == null) {
      return stored;
    }
    return new Entry(
        stored.origin(),
        stored.attempts(),
        stored.running(),
        stored.twinRefused(),
        ending.quoting(quote.error, quote.arguments),
        stored.fence());
  }

  void prune() {
    objects.prune();
  }

  private Held takeOver(Held given) {
    Held own = objects.keep(given.as(Object.class));
    given.release();
    return own;
  }
}
