package dev.holdfire.agent.engine.evidence;

import dev.holdfire.agent.engine.model.DatabaseWork;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;

/** The database work of one call or one retry attempt. It may stand until it is seen undone. */
public final class Rows {
  private static final int MAX_BUFFERS = 64;

  /** The sessions and batches that may hold writes which they have not sent yet. */
  private List<WeakReference<Object>> buffers = List.of();

  private long open;
  private boolean mayBeCommitted;
  private boolean wasUndone;
  private boolean tookPart;
  private boolean failedHarmlessly;
  private boolean awaitsTransaction;
  private boolean hasCallback;

  /** A frame that counts the database work inside it apart from that of its call. */
  public interface Keeper {
    Rows rows();
  }

  /** A write begins. {@link #ended} follows once its fate is known, if it ever is. */
  public synchronized void opened() {
    open++;
    tookPart = true;
  }

  public synchronized void ended(boolean isUndone) {
    open--;
    wasUndone |= isUndone;
    mayBeCommitted |= !isUndone;
  }

  /** Takes back {@link #opened} for a write that is counted elsewhere. */
  public synchronized void withdrawn() {
    open--;
  }

  public synchronized void failedHarmlessly() {
    failedHarmlessly = true;
  }

  /** A write that is nested in it has been rolled back. */
  public synchronized void nestedWriteUndone() {
    tookPart = true;
    wasUndone = true;
  }

  /** Something was given to a session or a batch, or may have been changed in it. */
  public synchronized void buffered(Object buffer) {
    tookPart = true;
    for (WeakReference<Object> known : buffers) {
      if (known.refersTo(buffer)) {
        return;
      }
    }
    if (buffers.size() == MAX_BUFFERS) {
      mayBeCommitted = true;
    } else {
      buffers = new ArrayList<>(buffers);
      buffers.add(new WeakReference<>(buffer));
    }
  }

  /** The session or batch has sent or dropped all that it held. */
  public synchronized void emptied(Object buffer) {
    if (!buffers.isEmpty()) {
      buffers.removeIf(known -> known.refersTo(buffer));
    }
  }

  /** It has left code for its transaction to run, where no hook can tell whose work that is. */
  public synchronized void callbackRegistered() {
    hasCallback = true;
  }

  /** The call ends inside a transaction, whose commit may send work that no hook has seen yet. */
  public synchronized void awaitTransaction() {
    awaitsTransaction = true;
  }

  /**
   * That transaction has kept no such work.
   *
   * @param hasEnded false for a rollback to a savepoint, which empties no session
   */
  public synchronized void nothingDeferredStands(boolean isRolledBack, boolean hasEnded) {
    awaitsTransaction = hasCallback && !(isRolledBack && hasEnded);
    buffers = hasEnded ? List.of() : buffers;
    wasUndone |= isRolledBack && tookPart;
  }

  public synchronized DatabaseWork facts() {
    boolean mayStand = open > 0 || mayBeCommitted || awaitsTransaction || !buffers.isEmpty();
    return new DatabaseWork(mayStand, wasUndone, tookPart, failedHarmlessly);
  }
}
