package dev.holdfire.agent.engine.journal;

import dev.holdfire.Outcome;
import dev.holdfire.agent.identity.Digest;
import dev.holdfire.agent.ledger.Ending;
import dev.holdfire.agent.ledger.Entry;
import dev.holdfire.agent.ledger.Ledger;
import dev.holdfire.agent.ledger.LedgerException;
import dev.holdfire.agent.log.Log;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The ledger entries that one transaction has changed and not yet published. The store goes on
 * showing each as running, so everybody else is refused and a crash leaves it in doubt. Repeats
 * inside the transaction meet the entries here, under the ordinary rules.
 */
public final class UncommittedEntries {
  private final Journal journal;
  private final Ledger view;
  private final Map<Digest, UncommittedCall> byKey = new HashMap<>();
  private final Map<UUID, UncommittedCall> byInvocation = new HashMap<>();
  private boolean isStoreDown;

  public UncommittedEntries(Journal journal) {
    this.journal = journal;
    this.view = new TransactionalLedger(journal.store(), () -> this);
  }

  /** The ledger as the transaction's writes see it, on whichever thread they end. */
  Ledger view() {
    return view;
  }

  /** From now on, changes to this claim's entry and to its receipts stay here. */
  public synchronized void hold(Claim claim) {
    UncommittedCall call = byKey.computeIfAbsent(claim.key, key -> new UncommittedCall(claim));
    call.receiptKeysOf(claim.entry.id());
    byInvocation.put(claim.entry.id(), call);
    journal.store().noteUncommitted(claim.key);
  }

  synchronized boolean holds(Digest key) {
    return byKey.containsKey(key);
  }

  synchronized @Nullable Entry get(Digest key) {
    UncommittedCall call = byKey.get(key);
    return call == null ? null : call.get(key);
  }

  synchronized @Nullable Digest keyOf(UUID invocation) {
    UncommittedCall call = byInvocation.get(invocation);
    return call == null ? null : call.key();
  }

  /** Whether it is a receipt for a success that is held here. */
  synchronized boolean isReceiptToHold(@Nullable Entry next) {
    return next != null && !next.running() && byInvocation.containsKey(next.id());
  }

  synchronized boolean replace(Digest key, @Nullable Entry expected, @Nullable Entry next) {
    UncommittedCall call = byKey.get(key);
    if (call == null && next != null) {
      addReceipt(key, next);
      return true;
    }
    if (call == null || !Objects.equals(call.get(key), expected)) {
      return false;
    }
    call.put(key, next);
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
  public void revise(Claim claim, Outcome outcome, Supplier<Ending> ending) {
    UncommittedCall call;
    synchronized (this) {
      call = Objects.requireNonNull(byKey.get(claim.key));
      call.dropReceipts(claim.entry.id()).forEach(byKey::remove);
      // A later identical call that stands or is in doubt stays so, whatever became of this one.
      if (call.isLatestKept()) {
        return;
      }
      call.reopen(claim.entry);
    }
    journal.end(claim, ending.get());
    synchronized (this) {
      call.revised(claim, outcome);
    }
  }

  /** Lets a write keep the outcome with which it ended. */
  public synchronized void keep(Claim claim) {
    Objects.requireNonNull(byKey.get(claim.key)).keepLatest();
  }

  /** Hands an entry to the store, once the first of the identical calls has its final outcome. */
  public void publishIfFirst(Claim claim) {
    UncommittedCall call;
    synchronized (this) {
      call = byKey.get(claim.key);
      if (call == null || !call.isHeldBy(claim)) {
        return;
      }
      byKey.remove(claim.key);
      for (UUID invocation : call.invocations()) {
        byInvocation.remove(invocation);
        call.receiptKeysOf(invocation).forEach(byKey::remove);
      }
    }
    // After one failure the rest is left to the backlog, since each try may take seconds.
    if (isStoreDown || !publishNow(call)) {
      journal.backlog().add(claim.key, () -> call.publish(journal, true));
    }
  }

  private boolean publishNow(UncommittedCall call) {
    try {
      return call.publish(journal, false);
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
    UncommittedCall call = Objects.requireNonNull(byInvocation.get(receipt.id()));
    call.receiptKeysOf(receipt.id()).add(key);
    call.put(key, receipt);
    byKey.put(key, call);
  }
}
