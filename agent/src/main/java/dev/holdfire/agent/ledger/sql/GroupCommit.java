package dev.holdfire.agent.ledger.sql;

import dev.holdfire.agent.ledger.LedgerException;
import dev.holdfire.agent.ledger.sql.Database.Work;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Lets concurrent callers share one commit. Whoever finds the connection free leads: it commits all
 * the changes that wait, its own among them. A lone caller thus never waits for another thread.
 */
final class GroupCommit {
  private static final int MAX_CHANGES = 500;

  /** A leader that runs out of stack wakes nobody. */
  private static final long LOOK_AGAIN = Duration.ofMillis(50).toNanos();

  private static final AtomicIntegerFieldUpdater<GroupCommit> LEADERS =
      AtomicIntegerFieldUpdater.newUpdater(GroupCommit.class, "leaders");

  private final SqliteFile file;
  private final SqliteLine line;
  private final WaitingRoom room = new WaitingRoom();
  private final Queue<Change<?>> waiting = new ConcurrentLinkedQueue<>();

  @SuppressWarnings("UnusedVariable") // The updater reads it.
  private volatile int leaders;

  GroupCommit(SqliteFile file) {
    this.file = file;
    this.line = new SqliteLine(file);
  }

  <T> T commit(Work<T> work) {
    long patience = Database.PATIENCE.toNanos();
    long deadline = System.nanoTime() + patience;
    Change<T> mine = new Change<>(work);
    waiting.add(mine);
    try (Uninterrupted turn = new Uninterrupted();
        WaitingRoom.Wait wait = room.enter(System.nanoTime())) {
      while (!mine.isDone()) {
        long late = System.nanoTime() - deadline;
        if (late > patience) {
          throw file.stayedLocked(!waiting.remove(mine));
        } else if (LEADERS.compareAndSet(this, 0, 1)) {
          lead(mine, deadline);
        } else if (late > 0 && waiting.remove(mine)) {
          throw file.stayedLocked(false);
        } else if (!wait.mayGoOn(System.nanoTime()) && waiting.remove(mine)) {
          throw file.unavailable(WaitingRoom.FULL, false);
        } else {
          turn.pause(LOOK_AGAIN);
        }
      }
    }
    return mine.result(file);
  }

  /** Only when no change is under way. */
  void close() {
    line.close();
  }

  private void lead(Change<?> mine, long deadline) {
    Batch batch = null;
    try {
      if (!mine.isDone()) {
        long start = System.nanoTime();
        batch = new Batch();
        commit(batch, deadline);
        room.workTook(System.nanoTime() - start);
      }
    } catch (LedgerException fault) {
      Objects.requireNonNull(batch).fault = fault;
      if (waiting.remove(mine)) {
        throw fault;
      }
    } finally {
      // No method is called first, for the fault may be a lack of stack.
      if (batch != null) {
        batch.isOver = true;
      }
      leaders = 0;
      wake(batch);
    }
  }

  private void commit(Batch batch, long deadline) {
    batch.isCommitted =
        line.run(deadline, session -> session.inTransaction(in -> apply(batch, in)));
  }

  /** Takes changes only once the file is locked, so that each waits for it as long as any. */
  private boolean apply(Batch batch, Session session) throws SQLException {
    for (int i = 0; i < batch.changes.size() || (i < MAX_CHANGES && takeNext(batch)); i++) {
      batch.changes.get(i).apply(session);
    }
    return true;
  }

  private boolean takeNext(Batch batch) {
    Change<?> next = waiting.poll();
    if (next != null) {
      next.batch = batch;
      batch.changes.add(next);
    }
    return next != null;
  }

  private void wake(@Nullable Batch batch) {
    if (batch != null) {
      batch.changes.forEach(Change::wake);
    }
    Change<?> nextLeader = waiting.peek();
    if (nextLeader != null) {
      nextLeader.wake();
    }
  }

  private static final class Batch {
    final List<Change<?>> changes = new ArrayList<>();
    boolean isCommitted;
    @Nullable LedgerException fault;
    volatile boolean isOver;
  }

  private static final class Change<T> {
    private final Work<T> work;
    private final Thread caller = Thread.currentThread();
    private volatile @Nullable Batch batch;
    private @Nullable T result;

    Change(Work<T> work) {
      this.work = work;
    }

    void apply(Session session) throws SQLException {
      result = work.on(session);
    }

    boolean isDone() {
      Batch taken = batch;
      return taken != null && taken.isOver;
    }

    void wake() {
      if (!caller.equals(Thread.currentThread())) {
        LockSupport.unpark(caller);
      }
    }

    T result(SqliteFile file) {
      Batch done = Objects.requireNonNull(batch);
      if (done.isCommitted) {
        return Objects.requireNonNull(result);
      }
      throw done.fault != null ? done.fault : file.unavailable("a shared commit broke off", true);
    }
  }
}
