package dev.holdfire.agent.ledger.memory;

import dev.holdfire.agent.identity.Digest;
import dev.holdfire.agent.ledger.Clock;
import dev.holdfire.agent.ledger.Entry;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Finds users' entries by the call that they were set aside from. */
final class SetAside {
  /** What an entry takes here, if it is the only one that was set aside from its call. */
  static final int BYTES = 320;

  private final Clock clock;

  /** Read without the lock, because nearly every write asks and finds nothing. */
  private final Map<Digest, Users> bySharedCall = new ConcurrentHashMap<>();

  private record Users(Map<Digest, Entry> inDoubt, Map<Digest, Entry> applied) {
    Map<Digest, Entry> like(Entry entry) {
      return entry.outcome().isInDoubt() ? inDoubt : applied;
    }
  }

  SetAside(Clock clock) {
    this.clock = clock;
  }

  void replace(Digest call, @Nullable Entry old, @Nullable Entry next) {
    Digest from = old == null ? null : old.origin().sharedCall();
    Digest to = next == null ? null : next.origin().sharedCall();
    if (from == null && to == null) {
      return;
    }
    synchronized (this) {
      Users earlier = from == null ? null : bySharedCall.get(from);
      if (old != null && earlier != null) {
        earlier.like(old).remove(call);
      }
      if (next != null && to != null && next.holdsRepeats(clock.now())) {
        bySharedCall
            .computeIfAbsent(
                to, unused -> new Users(new LinkedHashMap<>(2), new LinkedHashMap<>(2)))
            .like(next)
            .put(call, next);
      }
      // Last, so that a reader never misses an entry which is only being replaced.
      if (from != null && earlier != null) {
        dropIfEmpty(from, earlier);
      }
    }
  }

  @Nullable Digest find(Digest sharedCall) {
    if (!bySharedCall.containsKey(sharedCall)) {
      return null;
    }
    synchronized (this) {
      Users users = bySharedCall.get(sharedCall);
      if (users == null) {
        return null;
      }
      Digest inDoubt = firstHolding(users.inDoubt);
      Digest found = inDoubt != null ? inDoubt : firstHolding(users.applied);
      dropIfEmpty(sharedCall, users);
      return found;
    }
  }

  /** An entry that has stopped holding never starts again, so it is passed over only once. */
  private @Nullable Digest firstHolding(Map<Digest, Entry> entries) {
    long now = clock.now();
    for (Iterator<Map.Entry<Digest, Entry>> all = entries.entrySet().iterator(); all.hasNext(); ) {
      Map.Entry<Digest, Entry> next = all.next();
      if (now < next.getValue().expiresAt() && next.getValue().holdsRepeats(now)) {
        return next.getKey();
      }
      all.remove();
    }
    return null;
  }

  private void dropIfEmpty(Digest sharedCall, Users users) {
    if (users.inDoubt.isEmpty() && users.applied.isEmpty()) {
      bySharedCall.remove(sharedCall);
    }
  }
}
