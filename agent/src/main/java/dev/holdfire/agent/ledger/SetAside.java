package dev.holdfire.agent.ledger;

import dev.holdfire.agent.identity.Digest;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Finds users' entries by the call that they were set aside from. Only {@link #has} is thread-safe.
 */
final class SetAside {
  private final Map<Digest, Map<Digest, Entry>> inDoubt = new ConcurrentHashMap<>();
  private final Map<Digest, Map<Digest, Entry>> applied = new ConcurrentHashMap<>();

  /** An entry that takes another's place is added first, so that {@link #has} sees no gap. */
  void add(Digest call, Entry entry, long now) {
    Digest sharedCall = entry.origin().sharedCall();
    if (sharedCall != null && entry.holdsRepeats(now)) {
      indexOf(entry).computeIfAbsent(sharedCall, unused -> new LinkedHashMap<>(2)).put(call, entry);
    }
  }

  void remove(Digest call, Entry entry) {
    Digest sharedCall = entry.origin().sharedCall();
    if (sharedCall != null) {
      indexOf(entry)
          .computeIfPresent(
              sharedCall,
              (unused, entries) ->
                  entries.remove(call, entry) && entries.isEmpty() ? null : entries);
    }
  }

  /** It looks at those in doubt twice, since an entry may move either way between two looks. */
  boolean has(Digest sharedCall) {
    return inDoubt.containsKey(sharedCall)
        || applied.containsKey(sharedCall)
        || inDoubt.containsKey(sharedCall);
  }

  @Nullable Digest find(Digest sharedCall, long now) {
    Digest call = firstHolding(inDoubt, sharedCall, now);
    return call != null ? call : firstHolding(applied, sharedCall, now);
  }

  /** An entry that has stopped holding never starts again, so it is passed over only once. */
  private static @Nullable Digest firstHolding(
      Map<Digest, Map<Digest, Entry>> index, Digest sharedCall, long now) {
    Map<Digest, Entry> entries = index.get(sharedCall);
    if (entries == null) {
      return null;
    }
    for (Iterator<Map.Entry<Digest, Entry>> all = entries.entrySet().iterator(); all.hasNext(); ) {
      Map.Entry<Digest, Entry> next = all.next();
      if (now < next.getValue().expiresAt() && next.getValue().holdsRepeats(now)) {
        return next.getKey();
      }
      all.remove();
    }
    index.remove(sharedCall);
    return null;
  }

  private Map<Digest, Map<Digest, Entry>> indexOf(Entry entry) {
    return entry.outcome().isInDoubt() ? inDoubt : applied;
  }
}
