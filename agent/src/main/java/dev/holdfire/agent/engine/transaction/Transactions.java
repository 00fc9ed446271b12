package dev.holdfire.agent.engine.transaction;

import dev.holdfire.agent.engine.call.Call;
import dev.holdfire.agent.engine.call.Recording;
import dev.holdfire.agent.engine.call.Settlement;
import dev.holdfire.agent.engine.call.Surrounding;
import dev.holdfire.agent.engine.call.TransactionPart;
import dev.holdfire.agent.engine.journal.Journal;
import dev.holdfire.agent.engine.model.Explanations;
import dev.holdfire.agent.engine.model.TransactionOutcome;
import dev.holdfire.agent.heap.WeakIdentityMap;
import dev.holdfire.agent.log.Log;
import java.lang.ref.WeakReference;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Where a transaction manager's integration reports. Transactions are no frames: they do not follow
 * work to other threads, and need not nest with calls.
 *
 * <p>A handle is the manager's object for one use of a transaction. Unknown handles are ignored.
 */
public final class Transactions implements TransactionPart.Source {
  private final Journal journal;
  private final Recording recording;
  private final Settlement settlement;
  private final Explanations explanations;
  private final WeakIdentityMap<Object, Savepoint> savepoints = new WeakIdentityMap<>();
  private final Set<OpenTransaction> withWrites =
      Collections.newSetFromMap(new ConcurrentHashMap<>());
  private volatile boolean isReactiveInUse;

  private record Savepoint(OpenTransaction of, long position) {}

  public Transactions(
      Journal journal, Recording recording, Settlement settlement, Explanations explanations) {
    this.journal = journal;
    this.recording = recording;
    this.settlement = settlement;
    this.explanations = explanations;
  }

  public OpenTransaction began(
      Object handle, Object manager, @Nullable String method, boolean isReadOnly) {
    OpenTransaction transaction = new OpenTransaction(handle, manager, isReadOnly, explanations);
    push(handle, TransactionStack.Kind.BEGINS, transaction, method);
    return transaction;
  }

  public void joined(Object handle, Object manager, @Nullable String method) {
    push(handle, TransactionStack.Kind.JOINS, TransactionStack.here().foundBy(manager), method);
  }

  /** The manager sets the transaction that it found aside. Those of other managers stay open. */
  public void suspended(Object handle, Object manager) {
    push(handle, TransactionStack.Kind.SUSPENDS, TransactionStack.here().foundBy(manager), null);
  }

  /** A transaction could not begin, which leaves as little behind as a rollback does. */
  public void failedToBegin() {
    Surrounding.transactionEndedHere(TransactionOutcome.ROLLED_BACK, false);
  }

  /** The handle is used up, and what was current before it is so again. */
  public void released(Object handle) {
    OpenTransaction transaction = begunWith(handle);
    if (transaction != null && transaction.hasEnded()) {
      withWrites.remove(transaction);
    }
    TransactionStack.here().release(handle);
  }

  /** The transaction that was begun with this handle, as opposed to joined. */
  public @Nullable OpenTransaction begunWith(Object handle) {
    OpenTransaction transaction = TransactionStack.here().usedBy(handle);
    return transaction != null && transaction.handle.refersTo(handle) ? transaction : null;
  }

  /** The transaction that was last begun or joined on this thread, while it takes writes. */
  public @Nullable OpenTransaction current() {
    TransactionStack stack = TransactionStack.ifAny();
    TransactionStack.Use use = stack == null ? null : stack.innermost();
    OpenTransaction transaction =
        use == null || use.kind() == TransactionStack.Kind.SUSPENDS ? null : use.transaction();
    return transaction != null && transaction.takesWrites() ? transaction : null;
  }

  public void savepointSet(Object handle, Object savepoint) {
    TransactionStack stack = TransactionStack.here();
    OpenTransaction transaction = stack.usedBy(handle);
    if (transaction != null) {
      savepoints.put(savepoint, new Savepoint(transaction, stack.takePosition()));
    }
  }

  public void rolledBackTo(Object savepoint, boolean isConfirmed) {
    Savepoint known = savepoints.get(savepoint);
    if (known != null) {
      TransactionOutcome outcome =
          isConfirmed ? TransactionOutcome.ROLLED_BACK : TransactionOutcome.UNKNOWN;
      Surrounding.transactionEndedHere(
          outcome, known.of.endWritesFrom(known.position, outcome, null));
    }
  }

  /**
   * This thread sends a message, or leaves other work for a commit.
   *
   * @param mayHoldIt which of the thread's transactions would take it back with a rollback
   */
  public void messageSent(Predicate<OpenTransaction> mayHoldIt) {
    TransactionStack stack = TransactionStack.ifAny();
    if (stack != null) {
      stack.messageSent(mayHoldIt);
    }
  }

  /** The same for work that is tied to the {@link #current} transaction. */
  public void leftForCommit() {
    OpenTransaction current = current();
    messageSent(transaction -> transaction == current);
  }

  /** A JTA transaction begins or ends on this thread, whoever manages it. */
  public void inJta(boolean isInside) {
    TransactionStack.here().inJta(isInside);
  }

  /** A reactive transaction belongs to no thread, so the writes inside it cannot be told. */
  public void reactiveBegan() {
    isReactiveInUse = true;
  }

  @Override
  public @Nullable TransactionPart enlist(Call write) {
    TransactionStack stack = TransactionStack.ifAny();
    List<OpenTransaction> open = stack == null ? List.of() : stack.aroundWrite();
    if (stack == null || open.isEmpty()) {
      warnIfNotFollowed(stack);
      return null;
    }
    TransactionStack.Use innermost = Objects.requireNonNull(stack.innermost());
    boolean isDeclaredOnTool = write.tool().transactional() && innermost.isDeclaredOn(write.tool());
    TransactionBook book = bookOf(open.get(open.size() - 1));
    Enlistment enlisted = new Enlistment(write, book, open, stack, isDeclaredOnTool);
    book.add(enlisted);
    for (OpenTransaction transaction : open) {
      transaction.add(enlisted);
      withWrites.add(transaction);
    }
    return enlisted;
  }

  /** Ends the transactions that the application has lost. */
  public void endOrphans() {
    withWrites.forEach(OpenTransaction::endIfOrphaned);
    withWrites.removeIf(OpenTransaction::hasEnded);
  }

  private TransactionBook bookOf(OpenTransaction outermost) {
    TransactionBook book = outermost.book();
    if (book == null) {
      book = new TransactionBook(journal, recording, settlement);
      outermost.keepBook(book);
    }
    return book;
  }

  private void warnIfNotFollowed(@Nullable TransactionStack stack) {
    if (stack != null && stack.isInForeignTransaction()) {
      Log.warnOnce(
          "A write runs in a transaction that Spring did not begin, such as JTA's, which Holdfire"
              + " does not follow. It counts as applied when it returns, even if that transaction"
              + " rolls back.");
    }
    if (isReactiveInUse) {
      Log.warnOnce(
          "Holdfire does not follow reactive transactions. A write inside one counts as applied"
              + " when it completes, even if that transaction rolls back.");
    }
  }

  private static void push(
      Object handle,
      TransactionStack.Kind kind,
      @Nullable OpenTransaction transaction,
      @Nullable String method) {
    TransactionStack.here()
        .push(new TransactionStack.Use(new WeakReference<>(handle), kind, transaction, method));
  }
}
