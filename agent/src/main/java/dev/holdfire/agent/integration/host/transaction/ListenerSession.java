package dev.holdfire.agent.integration.host.transaction;

import dev.holdfire.agent.engine.frame.Frame;
import dev.holdfire.agent.engine.frame.Frames;
import dev.holdfire.agent.engine.guard.SqlWitness;
import dev.holdfire.agent.engine.transaction.OpenTransaction;
import dev.holdfire.agent.engine.transaction.Transactions;
import dev.holdfire.agent.engine.transaction.UncommittedRows;
import dev.holdfire.agent.integration.Installed;
import org.jspecify.annotations.Nullable;

/**
 * The transacted JMS session or AMQP channel of a listener, for one transaction. Its rollback takes
 * back the messages that a write has sent in it, so that write must run again and not be replayed.
 */
public final class ListenerSession {
  private static final ThreadLocal<@Nullable ListenerSession> CURRENT = new ThreadLocal<>();

  /** Whether a template is sending, and has reported what its provider does next. */
  private static final ThreadLocal<Boolean> IS_REPORTED = ThreadLocal.withInitial(() -> false);

  private final Transactions transactions = Installed.engine().transactions();

  /** A manager's transaction around the listener may commit the session after this has ended. */
  private final boolean isManaged = transactions.current() != null;

  private final OpenTransaction transaction = transactions.began(this, this, null, false);
  private final Object session;
  private boolean mayBeCommitted;
  private boolean mayBeRolledBack;

  private ListenerSession(Object session) {
    this.session = session;
  }

  /** The container begins work that it will commit or roll back. {@link #end} must follow. */
  public static Object begin(Object session) {
    ListenerSession begun = new ListenerSession(session);
    begun.transaction.holdsOnlyMessages();
    CURRENT.set(begun);
    return begun;
  }

  /** The container's work has ended. What nobody has committed, the broker rolls back. */
  public static void end(@Nullable Object begun, @Nullable Throwable error) {
    if (begun instanceof ListenerSession own && CURRENT.get() == own) {
      if (own.isManaged && error == null) {
        committed(own.session, null);
      } else {
        rolledBack(own.session);
      }
    }
  }

  /** Spring has committed a session, or failed to. */
  public static void committed(Object session, @Nullable Throwable error) {
    ListenerSession own = of(session);
    if (own != null) {
      UncommittedRows.ended(own, false);
      own.transaction.commitSent();
      if (error == null && !own.mayBeRolledBack) {
        own.transaction.committed();
      } else {
        own.endUnknown(error);
      }
      own.release();
    }
  }

  public static void rolledBack(Object session) {
    ListenerSession own = of(session);
    if (own != null) {
      UncommittedRows.ended(own, !own.mayBeCommitted);
      own.transaction.completed(!own.mayBeCommitted);
      own.release();
    }
  }

  /** A provider commits or rolls back some session, which may be the listener's behind a proxy. */
  public static void providerEnds(boolean isCommit) {
    ListenerSession own = CURRENT.get();
    if (own != null && !IS_REPORTED.get()) {
      own.mayBeCommitted |= isCommit;
      own.mayBeRolledBack |= !isCommit;
    }
  }

  /** A provider sends a message. Unless a template has reported it, any transaction may hold it. */
  public static void providerSends() {
    if (!IS_REPORTED.get()) {
      Installed.engine().transactions().messageSent(transaction -> true);
    }
  }

  /**
   * A template begins to send a message. Returns what ends that.
   *
   * @param isBound whether a transaction manager may be the one to commit the session
   */
  public static Runnable templateSends(Object session, boolean isBound) {
    Transactions transactions = Installed.engine().transactions();
    ListenerSession own = of(session);
    ListenerSession listeners = CURRENT.get();
    if (own != null) {
      transactions.messageSent(transaction -> true);
      SqlWitness write = SqlWitness.here();
      if (write != null) {
        write.messageJoinedTransaction(own);
      }
    } else if (isBound) {
      transactions.messageSent(holder -> listeners == null || holder != listeners.transaction);
    }
    boolean wasReported = IS_REPORTED.get();
    IS_REPORTED.set(true);
    Runnable endUse = templateUses(session);
    return () -> {
      endUse.run();
      IS_REPORTED.set(wasReported);
    };
  }

  /** Hides a write's frames, so that the traffic of the listener's session is no trace of it. */
  public static Runnable templateUses(Object session) {
    if (of(session) == null) {
      return () -> {};
    }
    Frame displaced = Frames.resume(null);
    return () -> Frames.restore(displaced);
  }

  private static @Nullable ListenerSession of(Object session) {
    ListenerSession own = CURRENT.get();
    return own != null && own.session == session ? own : null;
  }

  private void endUnknown(@Nullable Throwable error) {
    transaction.failed(
        error != null ? error : new IllegalStateException("The listener rolled a session back"),
        false);
  }

  private void release() {
    CURRENT.remove();
    transactions.released(this);
  }
}
