package dev.holdfire.agent.engine.transaction;

import dev.holdfire.agent.engine.call.Surrounding;
import dev.holdfire.agent.engine.model.BoundedMap;
import dev.holdfire.agent.engine.model.Errors;
import dev.holdfire.agent.engine.model.Explanations;
import dev.holdfire.agent.engine.model.TransactionOutcome;
import dev.holdfire.agent.engine.model.WriteRecord;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A transaction, as its manager's integration reports it. Most end without having seen a write. */
public final class OpenTransaction {
  final WeakReference<Object> handle;
  final WeakReference<Object> manager;
  final boolean isReadOnly;
  private boolean isOfBroker;
  private boolean holdsOnlyMessages;

  /** The position that was next on its thread when it last took a message. */
  private volatile long messageAt;

  private final Explanations explanations;
  private final Thread thread = Thread.currentThread();

  /** By position. Nothing else is locked while this is. */
  private final NavigableMap<Long, Enlistment> writes = new TreeMap<>();

  private volatile @Nullable TransactionBook book;
  private volatile boolean hasEnded;
  private boolean isCommitSent;
  private boolean isDoomed;
  private boolean takesWrites = true;

  /** The handle is what the application needs to end the transaction. */
  OpenTransaction(Object handle, Object manager, boolean isReadOnly, Explanations explanations) {
    this.handle = new WeakReference<>(handle);
    this.manager = new WeakReference<>(manager);
    this.isReadOnly = isReadOnly;
    this.explanations = explanations;
  }

  /** It holds only messages, and hooks see each one that is sent. */
  public void belongsToBroker() {
    isOfBroker = true;
  }

  /**
   * It can undo nothing but what {@link Transactions#messageSent} is told of, so any other write
   * inside it stands on its own.
   */
  public void holdsOnlyMessages() {
    holdsOnlyMessages = true;
  }

  boolean mayHoldAnything() {
    return !holdsOnlyMessages;
  }

  void tookMessage(long nextPosition) {
    messageAt = nextPosition;
  }

  boolean mayHoldWorkSince(long position) {
    return !holdsOnlyMessages || messageAt > position;
  }

  boolean isOfBroker() {
    return isOfBroker;
  }

  /** From now on, a rollback does not prove that nothing was committed. */
  public void commitSent() {
    isCommitSent = true;
  }

  /** It rolls back even if its commit returns. */
  public void rollsBackInstead() {
    isDoomed |= isCommitSent;
  }

  public void committed() {
    end(isDoomed ? TransactionOutcome.REJECTED : TransactionOutcome.COMMITTED, null);
  }

  /** Callbacks run next, outside it. What a failed commit did is told later, by its error. */
  public void completed(boolean isRolledBack) {
    takesWrites = false;
    if (!isCommitSent) {
      end(isRolledBack ? TransactionOutcome.ROLLED_BACK : TransactionOutcome.UNKNOWN, null);
    }
  }

  /** Does nothing if its outcome is known already. */
  public void failed(Throwable error, boolean provesRollback) {
    boolean isRejected = isCommitSent && (isDoomed || (provesRollback && !Errors.isLoss(error)));
    end(isRejected ? TransactionOutcome.REJECTED : TransactionOutcome.UNKNOWN, error);
  }

  boolean takesWrites() {
    return takesWrites && !hasEnded;
  }

  boolean hasEnded() {
    return hasEnded;
  }

  /** Null unless it is the outermost transaction around some write. */
  @Nullable TransactionBook book() {
    return book;
  }

  void keepBook(TransactionBook first) {
    book = first;
  }

  void add(Enlistment write) {
    synchronized (writes) {
      writes.put(write.position, write);
    }
  }

  void remove(Enlistment write) {
    synchronized (writes) {
      writes.remove(write.position);
    }
  }

  /** Ends it if nobody is left who could, so that no entry stays running for ever. */
  void endIfOrphaned() {
    if (!hasEnded && (handle.refersTo(null) || !thread.isAlive())) {
      hasEnded = true;
      endWritesFrom(0, TransactionOutcome.UNKNOWN, null);
    }
  }

  /**
   * Tells the writes from this position on, and returns whether there were any. The latest goes
   * first, so that a nested write ends before the one around it and repeats are unwound.
   */
  boolean endWritesFrom(long position, TransactionOutcome outcome, @Nullable Throwable failure) {
    boolean hadWrites = false;
    List<WriteRecord> explained = new ArrayList<>(0);
    synchronized (Objects.<Object>requireNonNullElse(book, explained)) {
      for (Enlistment write = takeLast(position); write != null; write = takeLast(position)) {
        hadWrites = true;
        if (write.transactionEnded(this, outcome, failure)
            && failure != null
            && explained.size() < BoundedMap.LIMIT) {
          explained.add(write.call.describe(write.call.outcome(), failure));
        }
      }
    }
    explanations.attach(failure, explained);
    return hadWrites;
  }

  private @Nullable Enlistment takeLast(long from) {
    synchronized (writes) {
      return writes.isEmpty() || writes.lastKey() < from ? null : writes.pollLastEntry().getValue();
    }
  }

  private void end(TransactionOutcome outcome, @Nullable Throwable failure) {
    if (hasEnded) {
      return;
    }
    hasEnded = true;
    boolean hadWrites = endWritesFrom(0, outcome, failure);
    if (!isReadOnly) {
      Surrounding.transactionEndedHere(outcome, hadWrites);
    }
  }
}
