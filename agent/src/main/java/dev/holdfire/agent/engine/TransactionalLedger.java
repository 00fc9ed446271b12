package dev.holdfire.agent.engine;

import dev.holdfire.Outcome;
import dev.holdfire.agent.heap.Held;
import dev.holdfire.agent.identity.Digest;
import dev.holdfire.agent.ledger.Ending;
import dev.holdfire.agent.ledger.Entry;
import dev.holdfire.agent.ledger.Ledger;
import dev.holdfire.agent.ledger.Records;
import dev.holdfire.agent.ledger.Verdict;
import java.lang.reflect.Type;
import java.util.Map;
import java.util.UUID;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The ledger as seen from a transaction: its own {@link Staging} first, then the store. */
final class TransactionalLedger implements Ledger {
  private final Ledger store;
  private final Supplier<@Nullable Staging> transaction;

  TransactionalLedger(Ledger store, Supplier<@Nullable Staging> transaction) {
    this.store = store;
    this.transaction = transaction;
  }

  @Override
  public @Nullable Entry get(Digest call) {
    Staging staging = holding(call);
    return staging != null ? staging.get(call) : store.get(call);
  }

  @Override
  public boolean isLikelyNew(Digest call) {
    return holding(call) == null && store.isLikelyNew(call);
  }

  @Override
  public boolean replace(Digest call, @Nullable Entry expected, @Nullable Entry next) {
    Staging staging = transaction.get();
    if (staging != null && (staging.holds(call) || staging.isReceiptToHold(next))) {
      return staging.replace(call, expected, next);
    }
    return store.replace(call, expected, next);
  }

  @Override
  public boolean end(Digest call, Entry seen, Ending ending, @Nullable Verdict verdict) {
    Staging staging = holding(call);
    return staging != null
        ? staging.end(call, seen, ending, verdict == null)
        : store.end(call, seen, ending, verdict);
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
    Staging staging = transaction.get();
    Digest call = staging == null ? null : staging.keyOf(id);
    if (staging == null || call == null) {
      return store.findUnsettled(id);
    }
    Entry entry = staging.get(call);
    return entry != null && entry.id().equals(id) && entry.outcome().isInDoubt() ? call : null;
  }

  @Override
  public @Nullable Digest findSetAside(Digest sharedCall) {
    return store.findSetAside(sharedCall);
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

  private @Nullable Staging holding(Digest call) {
    Staging staging = transaction.get();
    return staging != null && staging.holds(call) ? staging : null;
  }
}
