package dev.holdfire.agent.engine;

import dev.holdfire.Outcome;
import dev.holdfire.agent.identity.Digest;
import dev.holdfire.agent.ledger.Clock;
import dev.holdfire.agent.ledger.Ending;
import dev.holdfire.agent.ledger.Entry;
import dev.holdfire.agent.ledger.Ledger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The entry of one call and the receipts of its successes, as a transaction sees them. */
final class StagedCall {
  /** By invocation: identical calls in one transaction share the first one's claim. */
  final Map<UUID, List<Digest>> receiptKeys = new HashMap<>(2);

  boolean isLeftInDoubt;

  private final Claim claim;
  private final Map<Digest, Entry> receipts = new HashMap<>(0);

  /** Kept until the end, as a rollback to a savepoint may bring one back. */
  private final List<Ending> endings = new ArrayList<>(1);

  private @Nullable Entry entry;
  private boolean isPublished;

  /** The claim is the running entry in the store. */
  StagedCall(Claim claim) {
    this.claim = claim;
    this.entry = claim.entry;
  }

  Digest key() {
    return claim.call;
  }

  boolean isHeldBy(Claim other) {
    return claim == other;
  }

  @Nullable Entry get(Digest key) {
    return key.equals(key()) ? entry : receipts.get(key);
  }

  @SuppressWarnings("ReferenceEquality")
  void put(Digest key, @Nullable Entry next) {
    if (!key.equals(key())) {
      Entry replaced = next == null ? receipts.remove(key) : receipts.put(key, next);
      if (replaced != null && (next == null || next.ending() != replaced.ending())) {
        release(replaced);
      }
      return;
    }
    Ending ending = next == null || next.running() ? null : next.ending();
    if (ending != null && (endings.isEmpty() || endings.get(endings.size() - 1) != ending)) {
      endings.add(ending);
    }
    isLeftInDoubt &= next != null && entry != null && next.fence() == entry.fence();
    entry = next;
  }

  /** Puts a running entry back, so that its attempt can end once more. */
  void reopen(Entry running) {
    put(
        key(),
        new Entry(
            running.origin(),
            attemptsOf(running, entry),
            true,
            running.twinRefused(),
            running.ending(),
            running.fence()));
  }

  /** Returns their keys. */
  List<Digest> dropReceipts(UUID invocation) {
    List<Digest> keys = receiptKeys.put(invocation, new ArrayList<>(0));
    if (keys == null) {
      return List.of();
    }
    keys.forEach(key -> put(key, null));
    return keys;
  }

  /** Goes on where it left off if the store failed. Receipts go first, or a repeat could run. */
  @SuppressWarnings("ReferenceEquality")
  synchronized boolean publish(Ledger store, Clock clock, boolean isLate) {
    if (isPublished) {
      return true;
    }
    Entry last = entry;
    if (last != null && last.outcome() == Outcome.APPLIED) {
      // The store writes these itself, in one step with the outcome.
      last.origin().slots().forEach(slot -> put(slot.key(), null));
    }
    for (Iterator<Map.Entry<Digest, Entry>> all = receipts.entrySet().iterator(); all.hasNext(); ) {
      Map.Entry<Digest, Entry> receipt = all.next();
      while (!store.replace(receipt.getKey(), store.get(receipt.getKey()), receipt.getValue())) {
        Thread.onSpinWait();
      }
      all.remove();
    }
    Ending ending = last == null ? null : last.ending();
    if (last == null
        || last.origin() != claim.entry.origin()
        || last.attempts() != claim.entry.attempts()) {
      handOver(store, last);
    }
    if (last != null && ending != null && !last.running()) {
      Entry running =
          new Entry(last.origin(), last.attempts(), true, false, null, claim.entry.fence());
      Claim inStore = new Claim(store, clock, key(), null, running);
      if (isLate) {
        Journal.endLate(inStore, ending);
      } else {
        inStore.end(ending);
      }
    }
    endings.stream().filter(other -> other != ending).forEach(Ending::release);
    isPublished = true;
    return true;
  }

  /** Gives the running entry to the latest identical call, or removes it if there is none left. */
  private void handOver(Ledger store, @Nullable Entry last) {
    for (Entry now = store.get(key());
        now != null && now.fence() == claim.entry.fence();
        now = store.get(key())) {
      Entry next =
          last == null
              ? null
              : new Entry(
                  last.origin(),
                  attemptsOf(last, now),
                  true,
                  now.twinRefused(),
                  now.ending(),
                  last.running() ? last.fence() : now.fence());
      if (store.replace(key(), now, next)) {
        return;
      }
    }
  }

  private static int attemptsOf(Entry own, @Nullable Entry other) {
    boolean isSame = other != null && other.id().equals(own.id());
    return other != null && isSame ? Math.max(own.attempts(), other.attempts()) : own.attempts();
  }

  private static void release(Entry receipt) {
    if (receipt.ending() != null) {
      receipt.ending().release();
    }
  }
}
