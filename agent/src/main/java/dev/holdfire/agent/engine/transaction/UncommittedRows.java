package dev.holdfire.agent.engine.transaction;

import dev.holdfire.agent.engine.evidence.Rows;
import dev.holdfire.agent.heap.WeakIdentityMap;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Whose rows each connection's open transaction holds, whoever is going to end it. */
public final class UncommittedRows {
  /** A transaction that is never seen to end must not fill the heap. */
  private static final long MAX_WRITES = Runtime.getRuntime().maxMemory() / 3_000;

  private static final AtomicLong SAVEPOINTS_SET = new AtomicLong();
  private static final WeakIdentityMap<Object, UncommittedRows> BY_CONNECTION =
      new WeakIdentityMap<>();
  private static final WeakIdentityMap<Object, Savepoint> SAVEPOINTS = new WeakIdentityMap<>();

  private final Deque<Write> writes = new ArrayDeque<>(2);

  /** A savepoint takes the place of an earlier one of the same name. */
  private final Map<String, Long> latestByName = new HashMap<>(0);

  private boolean isDoomed;

  private record Write(List<Rows> owners, long savepointsBefore) {}

  private record Savepoint(long number, @Nullable String name) {}

  private UncommittedRows() {}

  /** The owners have each counted the write as open. */
  public static void written(Object connection, List<Rows> owners) {
    if (!owners.isEmpty()) {
      BY_CONNECTION.computeIfAbsent(connection, UncommittedRows::new).add(owners);
    }
  }

  public static boolean anyOn(Object connection) {
    return BY_CONNECTION.get(connection) != null;
  }

  /** The database is going to answer the commit by rolling back. */
  public static void rollsBackInstead(Object connection) {
    UncommittedRows rows = BY_CONNECTION.get(connection);
    if (rows != null) {
      rows.isDoomed = true;
    }
  }

  public static void committed(Object connection) {
    UncommittedRows rows = BY_CONNECTION.get(connection);
    ended(connection, rows != null && rows.isDoomed);
  }

  /** The transaction is confirmed rolled back, or else it may have been committed. */
  public static void ended(Object connection, boolean isUndone) {
    UncommittedRows rows = BY_CONNECTION.remove(connection);
    if (rows != null) {
      rows.endFrom(0, isUndone);
    }
  }

  public static void savepointSet(Object connection, Object savepoint, @Nullable String name) {
    long number = SAVEPOINTS_SET.incrementAndGet();
    SAVEPOINTS.put(savepoint, new Savepoint(number, name));
    UncommittedRows rows = BY_CONNECTION.get(connection);
    if (rows != null && name != null) {
      synchronized (rows) {
        rows.latestByName.put(name, number);
      }
    }
  }

  public static void rolledBackTo(Object connection, Object savepoint) {
    Savepoint known = SAVEPOINTS.get(savepoint);
    UncommittedRows rows = BY_CONNECTION.get(connection);
    if (known != null && rows != null) {
      synchronized (rows) {
        rows.endFrom(Math.max(known.number, rows.latestByName.getOrDefault(known.name, 0L)), true);
      }
    }
  }

  private synchronized void add(List<Rows> owners) {
    Write write = new Write(owners, SAVEPOINTS_SET.get());
    if (write.equals(writes.peekLast())) {
      owners.forEach(Rows::withdrawn);
    } else if (writes.size() < MAX_WRITES) {
      writes.addLast(write);
    }
  }

  private synchronized void endFrom(long savepoint, boolean isUndone) {
    while (!writes.isEmpty() && writes.getLast().savepointsBefore >= savepoint) {
      writes.removeLast().owners.forEach(owner -> owner.ended(isUndone));
    }
  }
}
