package dev.holdfire.agent.engine.journal;

import dev.holdfire.Outcome;
import dev.holdfire.agent.identity.Digest;
import dev.holdfire.agent.ledger.Ending;
import dev.holdfire.agent.ledger.Entry;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The entry of one call and the receipts of its successes, as a transaction sees them. */
final class UncommittedCall {
  /** The receipts of each invocation. Identical calls in a transaction share the first's claim. */
  private final Map<UUID, List<Digest>> receiptKeys = new HashMap<>(2);

  private final Claim claim;
  private final Map<Digest, Entry> receipts = new HashMap<>(0);

  /** Every ending is kept, as a rollback to a savepoint may bring an earlier one back. */
  private final List<Ending> endings = new ArrayList<>(1);

  private @Nullable Entry entry;
  private boolean isPublished;
  private boolean isLatestKept;

  /** The claim is the running entry in the store. */
  UncommittedCall(Claim claim) {
    this.claim = claim;
    this.entry = claim.entry;
  }

  Digest key() {
    return claim.key;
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
    isLatestKept &= next != null && entry != null && next.fence() == entry.fence();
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

  /** The keys of an invocation's receipts, to which the caller may add. */
  List<Digest> receiptKeysOf(UUID invocation) {
    return receiptKeys.computeIfAbsent(invocation, id -> new ArrayList<>(0));
  }

  Set<UUID> invocations() {
    return receiptKeys.keySet();
  }

  void keepLatest() {
    isLatestKept = true;
  }

  /** Whether the latest of the identical calls is known to stand, or to be left in doubt. */
  boolean isLatestKept() {
    return isLatestKept;
  }

  /** Notes the outcome that a rollback has given one of the calls. */
  void revised(Claim by, Outcome outcome) {
    if (outcome == Outcome.NOT_APPLIED && !isHeldBy(by)) {
      put(key(), by.displaced);
    }
    isLatestKept = outcome.isInDoubt();
  }

  /** Drops an invocation's receipts, and returns their keys. */
  List<Digest> dropReceipts(UUID invocation) {
    List<Digest> keys = receiptKeys.put(invocation, new ArrayList<>(0));
    if (keys == null) {
      return List.of();
    }
    keys.forEach(key -> put(key, null));
    return keys;
  }

  /**
   * Writes it to the store, going on where it left off if the store failed before. The receipts go
   * first, or a repeat could find neither them nor a running entry.
   */
  @SuppressWarnings("ReferenceEquality")
  synchronized boolean publish(Journal journal, boolean isLate) {
    if (isPublished) {
      return true;
    }
    Entry last = entry;
    if (last != null && last.outcome() == Outcome.APPLIED) {
      // The store writes these receipts itself, in one step with the outcome.
      last.origin().slots().forEach(slot -> put(slot.key(), null));
    }
    for (Iterator<Map.Entry<Digest, Entry>> all = receipts.entrySet().iterator(); all.hasNext(); ) {
      Map.Entry<Digest, Entry> receipt = all.next();
      journal.publishReceipt(receipt.getKey(), receipt.getValue());
      all.remove();
    }
    boolean isHandedOver =
        last == null
            || last.origin() != claim.entry.origin()
            || last.attempts() != claim.entry.attempts();
    if (isHandedOver) {
      journal.handOver(claim, last);
    }
    Ending ending = last == null ? null : last.ending();
    if (last != null && ending != null && !last.running()) {
      long fence = isHandedOver ? last.fence() : claim.entry.fence();
      Entry running = new Entry(last.origin(), last.attempts(), true, false, null, fence);
      journal.publishEnding(key(), running, ending, isLate);
    }
    endings.stream().filter(other -> other != ending).forEach(Ending::release);
    isPublished = true;
    return true;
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
