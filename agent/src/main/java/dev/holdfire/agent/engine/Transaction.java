package dev.holdfire.agent.engine;

import dev.holdfire.Outcome;
import dev.holdfire.agent.ledger.Ledger;
import dev.holdfire.agent.ledger.LedgerException;
import dev.holdfire.agent.log.Log;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The writes of one transaction. Each ends twice: for the time being as its body ends, which only
 * this transaction and the frames around it get to know, and for good as the transaction ends.
 */
final class Transaction {
  /** A write costs about a kilobyte until then. */
  private static final long MAX_WRITES = Runtime.getRuntime().maxMemory() / 3_000;

  final Staging staging;

  /** As its writes see it, on whichever thread they end. */
  final Ledger ledger;

  private final Engine engine;
  private final WeakReference<Object> handle;
  private final Thread thread = Thread.currentThread();
  private final NavigableMap<Long, Enlistment> writes = new TreeMap<>();
  private final Map<UUID, Enlistment> waiting = new HashMap<>();
  private long nextPosition;
  private int repeats;
  private boolean hasEnded;

  /** The handle is what the application needs to end the transaction. */
  Transaction(Engine engine, Ledger store, WeakReference<Object> handle) {
    this.engine = engine;
    this.handle = handle;
    this.staging = new Staging(engine, store);
    this.ledger = new TransactionalLedger(store, () -> staging);
  }

  synchronized void enlist(Call call, boolean isItsOwn) {
    if (writes.size() + repeats >= MAX_WRITES) {
      throw new LedgerException(
          "its transaction holds "
              + MAX_WRITES
              + " writes, the most that this heap allows; commit in smaller batches");
    }
    if (!hasEnded) {
      Enlistment enlisted = new Enlistment(this, call, nextPosition++, isItsOwn);
      writes.put(enlisted.position, enlisted);
      call.enlistment = enlisted;
    }
  }

  /** Told of each write as it ends. True if its outcome has to wait for the transaction's. */
  synchronized boolean holdsBack(Enlistment write) {
    Call call = write.call;
    if (write.fate == null && call.attempt().runs() && call.outcome != Outcome.NOT_APPLIED) {
      write.claim = call.claimed ? call.claim : null;
      if (write.claim != null) {
        staging.hold(write.claim);
      }
      waiting.put(call.id(), write);
      write.isWaiting = true;
      return true;
    }
    drop(write);
    Enlistment met = call.attempt().runs() ? null : waiting.get(call.id());
    if (met != null) {
      met.addRepeat(write);
      repeats++;
      write.isWaiting = true;
    }
    return write.isWaiting;
  }

  synchronized void drop(Enlistment write) {
    writes.remove(write.position);
  }

  /** What {@link #endFrom} takes to end the writes that begin from now on. */
  synchronized long savepoint() {
    return nextPosition;
  }

  /** Returns whether there were any writes. */
  synchronized boolean end(Fate fate, @Nullable Throwable failure) {
    hasEnded = true;
    return endFrom(0, fate, failure);
  }

  /** Latest first: so a nested write ends before the one around it, and repeats are unwound. */
  synchronized boolean endFrom(long savepoint, Fate fate, @Nullable Throwable failure) {
    boolean hadWrites = false;
    List<WriteRecord> explained = new ArrayList<>(0);
    while (!writes.isEmpty() && writes.lastKey() >= savepoint) {
      Enlistment write = writes.pollLastEntry().getValue();
      hadWrites = true;
      write.fate = fate;
      if (write.isWaiting) {
        conclude(write, fate, failure);
        if (failure != null && explained.size() < Newest.LIMIT) {
          explained.add(write.call.describe(write.call.outcome, failure));
        }
      }
    }
    engine.explanations.attach(failure, explained);
    return hadWrites;
  }

  /** Whether nobody is left who could end it. */
  boolean isOrphaned() {
    return handle.refersTo(null) || !thread.isAlive();
  }

  private void conclude(Enlistment write, Fate fate, @Nullable Throwable failure) {
    Call call = write.call;
    Claim claim = write.claim;
    waiting.remove(call.id(), write);
    repeats -= write.repeats.size();
    try {
      call.outcome = Rollbacks.after(fate, call, call.outcome);
      if (claim != null && fate != Fate.COMMITTED) {
        staging.revise(call, claim, write.error != null ? write.error : failure);
        countAgain(call);
        write.repeats.forEach(repeat -> countAgain(repeat.call));
      }
      if (claim != null) {
        staging.publishIfFirst(claim);
      }
      engine.settlement.conclude(write, failure);
      for (Enlistment repeat : write.repeats) {
        repeat.call.outcome = call.outcome;
        engine.settlement.conclude(repeat, null);
      }
    } catch (Throwable fault) {
      if (claim != null) {
        staging.leaveInDoubt(claim);
      }
      Log.fault("The outcome of invocation " + call.id() + " could not be recorded", fault);
    } finally {
      write.repeats.forEach(Enlistment::clear);
      write.clear();
    }
  }

  /** Its receipts are gone, so the next identical call of its requests takes its place. */
  private static void countAgain(Call call) {
    call.places.forEach(place -> place.run().countAgain(place.counter()));
  }
}
