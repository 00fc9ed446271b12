package dev.holdfire.agent.engine;

import dev.holdfire.Outcome;
import dev.holdfire.agent.heap.Held;
import dev.holdfire.agent.identity.Digest;
import dev.holdfire.agent.ledger.Ending;
import dev.holdfire.agent.ledger.Entry;
import dev.holdfire.agent.ledger.Ledger;
import dev.holdfire.agent.ledger.LedgerException;
import dev.holdfire.agent.log.Log;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The ledger entries that one transaction has changed and not yet published. The store goes on
 * showing each as running, so everybody else is refused and a crash leaves it in doubt. Repeats
 * inside the transaction meet the entries here, under the ordinary rules.
 */
final class Staging {
  private final Engine engine;
  private final Ledger store;
  private final Map<Digest, StagedCall> byKey = new HashMap<>();
  private final Map<UUID, StagedCall> byInvocation = new HashMap<>();
  private boolean isStoreDown;

  Staging(Engine engine, Ledger store) {
    this.engine = engine;
    this.store = store;
  }

  /** From now on, changes to this claim's entry and to its receipts stay here. */
  synchronized void hold(Claim claim) {
    StagedCall staged = byKey.computeIfAbsent(claim.call, key -> new StagedCall(claim));
    staged.receiptKeys.computeIfAbsent(claim.entry.id(), id -> new ArrayList<>(0));
    byInvocation.put(claim.entry.id(), staged);
  }

  synchronized boolean holds(Digest key) {
    return byKey.containsKey(key);
  }

  synchronized @Nullable Entry get(Digest key) {
    StagedCall staged = byKey.get(key);
    return staged == null ? null : staged.get(key);
  }

  synchronized @Nullable Digest keyOf(UUID invocation) {
    StagedCall staged = byInvocation.get(invocation);
    return staged == null ? null : staged.key();
  }

  /** Whether it is a receipt for a success that is staged. */
  synchronized boolean isReceiptToHold(@Nullable Entry next) {
    return next != null && !next.running() && byInvocation.containsKey(next.id());
  }

  synchronized boolean replace(Digest key, @Nullable Entry expected, @Nullable Entry next) {
    StagedCall staged = byKey.get(key);
    if (staged == null && next != null) {
      addReceipt(key, next);
      return true;
    }
    if (staged == null || !Objects.equals(staged.get(key), expected)) {
      return false;
    }
    staged.put(key, next);
    return true;
  }

  synchronized boolean end(Digest key, Entry seen, Ending ending, boolean byItsRun) {
    Entry now = get(key);
    if (now == null || now.fence() != seen.fence()) {
      return false;
    }
    Entry ended = now.endedWith(ending);
    Objects.requireNonNull(byKey.get(key)).put(key, ended);
    ended.receipts(byItsRun).forEach(this::addReceipt);
    return true;
  }

  /** Ends a write again, with the outcome that a rollback or a lost commit has left it. */
  void revise(Call call, Claim claim, @Nullable Throwable error) {
    StagedCall staged;
    synchronized (this) {
      staged = Objects.requireNonNull(byKey.get(claim.call));
      staged.dropReceipts(call.id()).forEach(byKey::remove);
      // A later identical call that is in doubt stays so, whatever became of this one.
      if (staged.isLeftInDoubt) {
        return;
      }
      staged.reopen(claim.entry);
    }
    call.claim = claim;
    call.claimed = true;
    engine.journal.record(call, null, error, false);
    synchronized (this) {
      if (call.outcome == Outcome.NOT_APPLIED && !staged.isHeldBy(claim)) {
        staged.put(claim.call, call.earlier);
      }
      staged.isLeftInDoubt = call.outcome.isInDoubt();
    }
  }

  /** Hands an entry to the store, once the first of the identical calls has its final outcome. */
  void publishIfFirst(Claim claim) {
    StagedCall staged;
    synchronized (this) {
      staged = byKey.get(claim.call);
      if (staged == null || !staged.isHeldBy(claim)) {
        return;
      }
      byKey.remove(claim.call);
      staged.receiptKeys.forEach(
          (invocation, keys) -> {
            byInvocation.remove(invocation);
            keys.forEach(byKey::remove);
          });
    }
    // After one failure the rest is left to the backlog, since each try may take seconds.
    if (isStoreDown || !publishNow(staged)) {
      engine.journal.backlog.add(claim.call, () -> staged.publish(store, engine.clock, true));
    }
  }

  /** After a fault. Does nothing to an entry that was published. */
  void leaveInDoubt(Claim claim) {
    engine.journal.backlog.add(
        claim.call,
        () -> {
          Ending unknown = Ending.of(Outcome.UNKNOWN, engine.clock.now(), Held.NOTHING);
          store.end(claim.call, claim.entry, unknown, null);
          return true;
        });
  }

  private boolean publishNow(StagedCall staged) {
    try {
      return staged.publish(store, engine.clock, false);
    } catch (LedgerException fault) {
      isStoreDown = true;
      Log.warn(
          "unrecorded",
          () ->
              "The outcomes of a transaction's writes are not recorded yet: "
                  + fault.getMessage()
                  + ". Repeats are refused until they are.");
      return false;
    }
  }

  private void addReceipt(Digest key, Entry receipt) {
    StagedCall staged = Objects.requireNonNull(byInvocation.get(receipt.id()));
    Objects.requireNonNull(staged.receiptKeys.get(receipt.id())).add(key);
    staged.put(key, receipt);
    byKey.put(key, staged);
  }
}
