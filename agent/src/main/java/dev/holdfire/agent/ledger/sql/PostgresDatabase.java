package dev.holdfire.agent.ledger.sql;

import dev.holdfire.agent.heap.AgentThreads;
import dev.holdfire.agent.ledger.LedgerException;
import java.net.SocketTimeoutException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A PostgreSQL database behind a small pool. The server lets concurrent commits share a flush. */
final class PostgresDatabase implements Database {
  /** For how long a scan may wait for its next rows, or its reader may leave them unread. */
  private static final Duration LONGEST_SCAN = Duration.ofMinutes(5);

  private static final Duration IDLE = Duration.ofMinutes(1);

  private final PostgresServer server;
  private final WaitingRoom room = new WaitingRoom();
  private final PostgresPool pool;

  /** For work that the caller's thread must not do. */
  private final ThreadPoolExecutor helpers =
      new ThreadPoolExecutor(
          PostgresPool.MAX_SIZE,
          PostgresPool.MAX_SIZE,
          IDLE.toSeconds(),
          TimeUnit.SECONDS,
          new LinkedBlockingQueue<>(),
          work -> AgentThreads.create("ledger-io", work));

  private @Nullable Session aside;

  PostgresDatabase(PostgresServer server) {
    this.server = server;
    this.pool = new PostgresPool(server, room);
    helpers.allowCoreThreadTimeOut(true);
  }

  @Override
  public Layout layout() {
    return server.tables.layout();
  }

  @Override
  public void tend() {
    read(pool::resize);
    if (layout() == Layout.FIRST) {
      try (Session session = server.newSession()) {
        server.tables.upgrade(session, true);
      } catch (SQLException away) {
        // The lease reports an outage, and the next round tries again.
      }
    }
  }

  @Override
  public <T> T read(Work<T> work) {
    try {
      return write(work);
    } catch (LedgerException fault) {
      throw new LedgerException(String.valueOf(fault.getMessage()));
    }
  }

  @Override
  public <T> T scan(Work<T> work) {
    Work<T> unhurried =
        session -> {
          session.connection().setNetworkTimeout(Runnable::run, (int) LONGEST_SCAN.toMillis());
          session.execute(
              "SET LOCAL statement_timeout = %1$d; SET LOCAL idle_in_transaction_session_timeout = %1$d; SET LOCAL lock_timeout = %2$d"
                  .formatted(LONGEST_SCAN.toMillis(), PATIENCE.toMillis()));
          return work.on(session);
        };
    return read(session -> session.inTransaction(unhurried));
  }

  @Override
  public <T> T write(Work<T> work) {
    pool.awaitFirstCheck();
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    // An interrupt closes the socket that a virtual thread is using.
    return Thread.currentThread().getClass().getName().equals("java.lang.VirtualThread")
        ? PostgresPool.await(CompletableFuture.supplyAsync(() -> run(work, deadline), helpers))
        : run(work, deadline);
  }

  @Override
  public <T> T transact(Work<T> work) {
    return write(session -> session.inTransaction(work));
  }

  @Override
  public <T> T writeAside(Work<T> work) {
    if (aside == null) {
      pool.awaitCheck();
    }
    if (pool.isRationed()) {
      closeAside();
      return write(work);
    }
    try {
      if (aside == null) {
        aside = server.newSession();
      }
      return PostgresSettings.run(aside, work);
    } catch (SQLException fault) {
      closeAside();
      if (PostgresServer.isFull(fault)) {
        return write(work);
      }
      pool.distrust(fault);
      throw server.explain(fault, false);
    }
  }

  @Override
  public void close() {
    closeAside();
    helpers.shutdown();
    pool.close();
  }

  /**
   * A pooled connection may have died while idle, or lead to what has become a standby. One that is
   * found so costs a second try.
   */
  private <T> T run(Work<T> work, long deadline) {
    boolean mayHaveBeenStored = false;
    try (Uninterrupted waiting = new Uninterrupted()) {
      for (boolean isSecondTry = false; ; isSecondTry = true) {
        Connection connection = borrow(deadline, waiting, mayHaveBeenStored);
        long start = System.nanoTime();
        try (Session session = new Session(connection, Dialect.POSTGRESQL, isSecondTry)) {
          return PostgresSettings.run(session, work);
        } catch (SQLException fault) {
          pool.distrust(fault);
          boolean isLost = PostgresServer.isConnectionLost(fault);
          mayHaveBeenStored |= isLost;
          if (isSecondTry
              || !(isLost || PostgresServer.isReadOnly(fault))
              || fault.getCause() instanceof SocketTimeoutException) {
            throw server.explain(fault, mayHaveBeenStored);
          }
        } finally {
          room.workTook(System.nanoTime() - start);
        }
      }
    }
  }

  private Connection borrow(long deadline, Uninterrupted waiting, boolean mayHaveBeenStored) {
    try {
      return pool.borrow(deadline, waiting);
    } catch (LedgerException fault) {
      throw new LedgerException(String.valueOf(fault.getMessage()), mayHaveBeenStored);
    }
  }

  private void closeAside() {
    if (aside != null) {
      aside.close();
      aside = null;
    }
  }
}
