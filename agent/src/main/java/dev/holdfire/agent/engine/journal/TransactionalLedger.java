package dev.holdfire.agent.engine.journal;

import dev.holdfire.Outcome;
import dev.holdfire.agent.heap.Held;
import dev.holdfire.agent.identity.Digest;
import dev.holdfire.agent.ledger.Doubts;
import dev.holdfire.agent.ledger.Ending;
import dev.holdfire.agent.ledger.Entry;
import dev.holdfire.agent.ledger.Ledger;
import dev.holdfire.agent.ledger.Origin;
import dev.holdfire.agent.ledger.Records;
import dev.holdfire.agent.ledger.Verdict;
import java.lang.reflect.Type;
import java.util.Map;
import java.util.UUID;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The ledger as seen from a transaction: its own {@link UncommittedEntries} first, then the store.
 */
final class TransactionalLedger implements Ledger {
  private final Ledger store;
  private final Supplier<@Nullable UncommittedEntries> transaction;

  TransactionalLedger(Ledger store, Supplier<@Nullable UncommittedEntries> transaction) {
    this.store = store;
    this.transaction = transaction;
  }

  @Override
  public @Nullable Entry get(Digest call) {
    UncommittedEntries uncommitted = holding(call);
    return uncommitted != null ? uncommitted.get(call) : store.get(call);
  }

  @Override
  public boolean isLikelyNew(Digest call) {
    return holding(call) == null && store.isLikelyNew(call);
  }

  @Override
  public boolean replace(Digest call, @Nullable Entry expected, @Nullable Entry next) {
    UncommittedEntries uncommitted = transaction.get();
    if (uncommitted != null && (uncommitted.holds(call) || uncommitted.isReceiptToHold(next))) {
      return uncommitted.replace(call, expected, next);
    }
    return store.replace(call, expected, next);
  }

  @Override
  public boolean end(Digest call, Entry seen, Ending ending, @Nullable Verdict verdict) {
    UncommittedEntries uncommitted = holding(call);
    return uncommitted != null
        ? uncommitted.end(call, seen, ending, verdict == null)
        : store.end(call, seen, ending, verdict);
  }

  @Override
  public boolean endOnRecord(UUID id, Records.State seen, Outcome outcome, Verdict verdict) {
    return store.endOnRecord(id, seen, outcome, verdict);
  }

  @Override
  public boolean extend(Digest call, Entry seen, long window) {
    return store.extend(call, seen, window);
  }

  @Override
  public @Nullable Digest findResolved(UUID id) {
    return store.findResolved(id);
  }

  @Override
  public void noteItems(Digest call, Entry running, Map<String, Outcome> items) {
    // After a crash, items that a transaction took with it must not read as applied.
    if (transaction.get() == null) {
      store.noteItems(call, running, items);
    }
  }

  @Override
  public @Nullable Digest findUnsettled(UUID id) {
    UncommittedEntries uncommitted = transaction.get();
    Digest call = uncommitted == null ? null : uncommitted.keyOf(id);
    if (uncommitted == null || call == null) {
      return store.findUnsettled(id);
    }
    Entry entry = uncommitted.get(call);
    return entry != null && entry.id().equals(id) && entry.outcome().isInDoubt() ? call : null;
  }

  @Override
  public @Nullable Digest findSetAside(Digest sharedCall) {
    return store.findSetAside(sharedCall);
  }

  @Override
  public boolean hasForgottenReceipts(Origin.Slot slot, long user) {
    return store.hasForgottenReceipts(slot, user);
  }

  @Override
  public Held keep(@Nullable Object result) {
    return store.keep(result);
  }

  @Override
  public Held.@Nullable Box restore(Held result, Type declared, @Nullable Object receiver) {
    return store.restore(result, declared, receiver);
  }

  @Override
  public long countInDoubt() {
    return store.countInDoubt();
  }

  @Override
  public Map<String, Doubts> doubtsByTool() {
    return store.doubtsByTool();
  }

  @Override
  public boolean isAvailable() {
    return store.isAvailable();
  }

  @Override
  public long countExpiredInDoubt() {
    return store.countExpiredInDoubt();
  }

  @Override
  public void prune() {
    store.prune();
  }

  @Override
  public Records records() {
    return store.records();
  }

  private @Nullable UncommittedEntries holding(Digest call) {
    UncommittedEntries uncommitted = transaction.get();
    return uncommitted != null && uncommitted.holds(call) ? uncommitted : null;
  }
}
