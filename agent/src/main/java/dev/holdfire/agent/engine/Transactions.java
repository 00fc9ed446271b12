package dev.holdfire.agent.engine;

import dev.holdfire.agent.heap.WeakIdentityMap;
import dev.holdfire.agent.ledger.Ledger;
import dev.holdfire.agent.log.Log;
import java.lang.ref.WeakReference;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The transactions of each thread, as a transaction manager's integration reports them. They are no
 * frames: they do not follow work to other threads, and need not nest with calls.
 *
 * <p>A handle is the manager's object for one use of a transaction. Unknown handles are ignored.
 */
public final class Transactions {
  private final Engine engine;
  private final Ledger store;

  @SuppressWarnings("ThreadLocalUsage") // There is one engine.
  private final ThreadLocal<@Nullable OnThread> threads = new ThreadLocal<>();

  private final WeakIdentityMap<Object, Savepoint> savepoints = new WeakIdentityMap<>();
  private final Set<Transaction> withWrites = ConcurrentHashMap.newKeySet();
  private volatile boolean isInUse;
  private volatile boolean isReactiveInUse;

  private record Savepoint(Begun of, long position) {}

  /**
   * One use of a transaction, until its handle is released.
   *
   * @param transaction null if it is suspended or foreign
   * @param method that declares the use, as {@code com.acme.Orders.place}
   */
  private record Use(
      WeakReference<Object> handle,
      @Nullable Begun transaction,
      boolean isForeign,
      @Nullable String method) {
    boolean isDeclaredOn(Tool tool) {
      return method != null && tool.signature().replace('#', '.').startsWith(method + "(");
    }
  }

  private static final class OnThread {
    /** Innermost first. */
    final Deque<Use> uses = new ArrayDeque<>(4);

    boolean isInJta;

    @Nullable Use innermost() {
      while (!uses.isEmpty() && uses.element().handle.refersTo(null)) {
        uses.remove();
      }
      return uses.peek();
    }
  }

  /** A transaction, which mostly ends without having seen a write. */
  public final class Begun {
    private final WeakReference<Object> handle;
    private final WeakReference<Object> manager;
    private final boolean isReadOnly;
    private @Nullable Transaction writes;
    private boolean isCommitSent;
    private boolean isDoomed;
    private boolean takesWrites = true;
    private boolean hasEnded;

    private Begun(Object handle, Object manager, boolean isReadOnly) {
      this.handle = new WeakReference<>(handle);
      this.manager = new WeakReference<>(manager);
      this.isReadOnly = isReadOnly;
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
      end(isDoomed ? Fate.REJECTED : Fate.COMMITTED, null);
    }

    /** Callbacks run next, outside it. What a failed commit did is told by its error, later. */
    public void completed(boolean isRolledBack) {
      takesWrites = false;
      if (!isCommitSent) {
        end(isRolledBack ? Fate.ROLLED_BACK : Fate.UNKNOWN, null);
      }
    }

    /** Does nothing if its fate is known already. */
    public void failed(Throwable error, boolean provesRollback) {
      boolean isRejected = isCommitSent && (isDoomed || (provesRollback && !Errors.isLoss(error)));
      end(isRejected ? Fate.REJECTED : Fate.UNKNOWN, error);
    }

    private void end(Fate fate, @Nullable Throwable failure) {
      if (hasEnded) {
        return;
      }
      hasEnded = true;
      takesWrites = false;
      Transaction known = writes;
      boolean hadWrites = known != null && known.end(fate, failure);
      if (known != null) {
        withWrites.remove(known);
      }
      if (!isReadOnly) {
        InnerTransactions.note(fate, hadWrites);
      }
    }
  }

  Transactions(Engine engine, Ledger store) {
    this.engine = engine;
    this.store = store;
  }

  public void began(Object handle, Object manager, @Nullable String method, boolean isReadOnly) {
    Begun transaction = new Begun(handle, manager, isReadOnly);
    push(new Use(transaction.handle, transaction, false, method));
  }

  /** The innermost transaction of the same manager, else of any: two may share a connection. */
  public void joined(Object handle, Object manager, @Nullable String method) {
    Use innermost = here().innermost();
    Use joined = innermost;
    for (Use use : here().uses) {
      if (use.transaction != null && use.transaction.manager.refersTo(manager)) {
        joined = use;
        break;
      }
    }
    push(
        new Use(
            new WeakReference<>(handle),
            joined == null ? null : joined.transaction,
            joined == null || joined.isForeign,
            method));
  }

  public void suspended(Object handle) {
    push(new Use(new WeakReference<>(handle), null, false, null));
  }

  /** A transaction could not begin, which leaves as little behind as a rollback does. */
  public void failedToBegin() {
    InnerTransactions.note(Fate.ROLLED_BACK, false);
  }

  /** The handle is used up, and what was current before it is so again. */
  public void released(Object handle) {
    here().uses.removeIf(use -> use.handle.refersTo(handle));
  }

  /** The transaction that was begun with this handle, as opposed to joined. */
  public @Nullable Begun begunWith(Object handle) {
    Begun transaction = usedBy(handle);
    return transaction != null && transaction.handle.refersTo(handle) ? transaction : null;
  }

  /** The transaction that a write on this thread would be part of. */
  public @Nullable Begun current() {
    OnThread here = isInUse ? threads.get() : null;
    Use use = here == null ? null : here.innermost();
    Begun transaction = use == null ? null : use.transaction;
    return transaction != null && transaction.takesWrites ? transaction : null;
  }

  public void savepointSet(Object handle, Object savepoint) {
    Begun transaction = usedBy(handle);
    if (transaction != null) {
      Transaction writes = transaction.writes;
      savepoints.put(
          savepoint, new Savepoint(transaction, writes == null ? 0 : writes.savepoint()));
    }
  }

  public void rolledBackTo(Object savepoint, boolean isConfirmed) {
    Savepoint known = savepoints.get(savepoint);
    if (known != null) {
      Fate fate = isConfirmed ? Fate.ROLLED_BACK : Fate.UNKNOWN;
      Transaction writes = known.of.writes;
      InnerTransactions.note(fate, writes != null && writes.endFrom(known.position, fate, null));
    }
  }

  /** A JTA transaction begins or ends on this thread, whoever manages it. */
  public void inJta(boolean isInside) {
    here().isInJta = isInside;
  }

  /** It belongs to no thread, so it cannot be told which writes are inside it. */
  public void reactiveBegan() {
    isReactiveInUse = true;
  }

  /** What this thread's transaction has yet to publish. */
  @Nullable Staging staging() {
    Begun transaction = current();
    return transaction == null || transaction.writes == null ? null : transaction.writes.staging;
  }

  /** Makes a write part of this thread's transaction, if there is one. */
  void enlist(Call call) {
    if (!call.tool.isDeclaredWrite()) {
      return;
    }
    Begun transaction = current();
    if (transaction == null) {
      warnIfNotFollowed();
      return;
    }
    if (transaction.writes == null) {
      transaction.writes = new Transaction(engine, store, transaction.handle);
      withWrites.add(transaction.writes);
    }
    boolean isItsOwn = call.tool.transactional() && here().uses.element().isDeclaredOn(call.tool);
    transaction.writes.enlist(call, isItsOwn);
  }

  /** No record stays running for a transaction that the application has lost. */
  void endOrphans() {
    for (Transaction transaction : List.copyOf(withWrites)) {
      if (transaction.isOrphaned() && withWrites.remove(transaction)) {
        transaction.end(Fate.UNKNOWN, null);
      }
    }
  }

  private void warnIfNotFollowed() {
    OnThread here = isInUse ? threads.get() : null;
    Use use = here == null ? null : here.innermost();
    if (here != null && (use == null ? here.isInJta : use.isForeign)) {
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

  private @Nullable Begun usedBy(Object handle) {
    for (Use use : here().uses) {
      if (use.handle.refersTo(handle)) {
        return use.transaction;
      }
    }
    return null;
  }

  private void push(Use use) {
    OnThread here = here();
    here.innermost();
    here.uses.push(use);
  }

  private OnThread here() {
    OnThread here = threads.get();
    if (here == null) {
      here = new OnThread();
      threads.set(here);
      isInUse = true;
    }
    return here;
  }
}
