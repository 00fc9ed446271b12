package dev.holdfire.agent.engine.transaction;

import dev.holdfire.agent.engine.journal.UncommittedEntries;
import dev.holdfire.agent.engine.model.SqlKind;
import dev.holdfire.agent.engine.model.Tool;
import java.lang.ref.WeakReference;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The uses of transactions on one thread. Those of different managers may be open together. */
public final class TransactionStack {
  private static final ThreadLocal<@Nullable TransactionStack> OF_THREAD = new ThreadLocal<>();
  private static volatile boolean isInUse;

  /** Innermost first. */
  private final Deque<Use> uses = new ArrayDeque<>(4);

  private long nextPosition;
  private boolean isInJta;
  private boolean hasWrites;

  // The positions that were next when the latest statements of these kinds ran.
  private long rowsWrittenAt;
  private long otherSqlAt;

  enum Kind {
    BEGINS,
    JOINS,
    SUSPENDS
  }

  /**
   * One use of a transaction, until its handle is released.
   *
   * @param transaction null if no manager that is followed began it
   * @param method that declares the use, as {@code com.acme.Orders.place}
   */
  record Use(
      WeakReference<Object> handle,
      Kind kind,
      @Nullable OpenTransaction transaction,
      @Nullable String method) {
    boolean isDeclaredOn(Tool tool) {
      return method != null && tool.signature().replace('#', '.').startsWith(method + "(");
    }
  }

  private TransactionStack() {}

  /** What this thread's transactions have yet to publish. */
  public static @Nullable UncommittedEntries uncommittedHere() {
    TransactionStack stack = ifAny();
    List<OpenTransaction> open = stack == null ? List.of() : stack.aroundWrite();
    TransactionBook book = open.isEmpty() ? null : open.get(open.size() - 1).book();
    return book == null ? null : book.entries;
  }

  /** Whether this thread's SQL may be the deferred work of a write. */
  public static boolean watchesSql() {
    TransactionStack stack = ifAny();
    return stack != null && stack.hasWrites;
  }

  public static void sqlWritten(SqlKind kind) {
    TransactionStack stack = ifAny();
    if (stack != null && kind == SqlKind.ROWS) {
      stack.rowsWrittenAt = stack.nextPosition;
    } else if (stack != null) {
      stack.otherSqlAt = stack.nextPosition;
    }
  }

  static @Nullable TransactionStack ifAny() {
    return isInUse ? OF_THREAD.get() : null;
  }

  static TransactionStack here() {
    TransactionStack stack = OF_THREAD.get();
    if (stack == null) {
      stack = new TransactionStack();
      OF_THREAD.set(stack);
      isInUse = true;
    }
    return stack;
  }

  void push(Use use) {
    dropLostUses();
    uses.push(use);
  }

  void release(Object handle) {
    uses.removeIf(use -> use.handle.refersTo(handle));
    hasWrites &= !uses.isEmpty();
  }

  @Nullable Use innermost() {
    dropLostUses();
    return uses.peek();
  }

  @Nullable OpenTransaction usedBy(Object handle) {
    for (Use use : uses) {
      if (use.handle.refersTo(handle)) {
        return use.kind == Kind.SUSPENDS ? null : use.transaction;
      }
    }
    return null;
  }

  /** The transaction that a manager has found in place: its own, or any, as two may share one. */
  @Nullable OpenTransaction foundBy(Object manager) {
    Use innermost = innermost();
    for (OpenTransaction transaction : unsuspended()) {
      if (transaction.manager.refersTo(manager)) {
        return transaction;
      }
    }
    return innermost == null || innermost.kind == Kind.SUSPENDS ? null : innermost.transaction;
  }

  /** The transactions that a write here must wait for, the last begun first. */
  List<OpenTransaction> aroundWrite() {
    if (innermost() == null) {
      return List.of();
    }
    List<OpenTransaction> open = new ArrayList<>(1);
    for (OpenTransaction transaction : unsuspended()) {
      // An outer transaction that only reads can take nothing back.
      if (transaction.takesWrites() && (open.isEmpty() || !transaction.isReadOnly)) {
        open.add(transaction);
      }
    }
    return open;
  }

  /** Gives a write its position. */
  long enlist() {
    hasWrites = true;
    return takePosition();
  }

  /** The most that a statement on this thread may have done since a write took this position. */
  SqlKind sqlSince(long position) {
    if (otherSqlAt > position) {
      return SqlKind.OTHER;
    }
    return rowsWrittenAt > position ? SqlKind.ROWS : SqlKind.QUERY;
  }

  long takePosition() {
    return nextPosition++;
  }

  void messageSent(Predicate<OpenTransaction> mayHoldIt) {
    unsuspended().stream().filter(mayHoldIt).forEach(holder -> holder.tookMessage(nextPosition));
  }

  void inJta(boolean isInside) {
    isInJta = isInside;
  }

  /** Whether a write here would be inside a transaction that no followed manager began. */
  boolean isInForeignTransaction() {
    Use use = innermost();
    return use == null ? isInJta : use.kind == Kind.JOINS && use.transaction == null;
  }

  private List<OpenTransaction> unsuspended() {
    List<OpenTransaction> begun = new ArrayList<>(1);
    List<@Nullable OpenTransaction> suspended = new ArrayList<>(0);
    for (Use use : uses) {
      if (use.kind == Kind.SUSPENDS) {
        suspended.add(use.transaction);
      } else if (use.kind == Kind.BEGINS
          && use.transaction != null
          && !suspended.contains(use.transaction)) {
        begun.add(use.transaction);
      }
    }
    return begun;
  }

  private void dropLostUses() {
    while (!uses.isEmpty() && uses.element().handle.refersTo(null)) {
      uses.remove();
    }
  }
}
