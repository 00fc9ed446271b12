package dev.holdfire.agent.ledger.sql;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.holdfire.agent.heap.AgentThreads;
import dev.holdfire.agent.ledger.LedgerException;
import java.net.SocketTimeoutException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A PostgreSQL database behind a small pool. The server lets concurrent commits share a flush. */
final class PostgresDatabase implements Database {
  private static final int POOL_SIZE = 10;
  private static final String READ_ONLY = "25006";
  private static final Duration IDLE = Duration.ofMinutes(1);

  /** The pool is waited for in slices, so that a server that is down is noticed at once. */
  private static final Duration SLICE = Duration.ofMillis(250);

  private final PostgresServer server;

  /** For work that the caller's thread must not do. */
  private final ThreadPoolExecutor helpers =
      new ThreadPoolExecutor(
          POOL_SIZE,
          POOL_SIZE,
          IDLE.toSeconds(),
          TimeUnit.SECONDS,
          new LinkedBlockingQueue<>(),
          work -> AgentThreads.create("ledger-io", work));

  private volatile @Nullable HikariDataSource pool;

  /** Whether nothing has gone wrong since the server and its tables were last checked. */
  private volatile boolean isChecked;

  private @Nullable CompletableFuture<HikariDataSource> checking;
  private @Nullable Session aside;

  PostgresDatabase(PostgresServer server) {
    this.server = server;
    helpers.allowCoreThreadTimeOut(true);
  }

  @Override
  public Layout layout() {
    return server.layout();
  }

  @Override
  public void upgrade() {
    if (layout() == Layout.FIRST) {
      await(sharedCheck());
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
  public <T> T write(Work<T> work) {
    if (pool == null) {
      // Loading the driver on a busy machine must not use up the first call's patience.
      checkedPool();
    }
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    // An interrupt closes the socket that a virtual thread is using.
    return Thread.currentThread().getClass().getName().equals("java.lang.VirtualThread")
        ? await(CompletableFuture.supplyAsync(() -> run(work, deadline), helpers))
        : run(work, deadline);
  }

  @Override
  public <T> T transact(Work<T> work) {
    return write(session -> session.inTransaction(work));
  }

  @Override
  public <T> T writeAside(Work<T> work) {
    try {
      if (aside == null) {
        checkedPool();
        aside = new Session(server.connect(), Dialect.POSTGRESQL, false);
      }
      return work.on(aside);
    } catch (SQLException fault) {
      isChecked = false;
      closeAside();
      throw server.explain(fault, false);
    }
  }

  @Override
  public void close() {
    closeAside();
    helpers.shutdown();
    HikariDataSource open = pool;
    if (open != null) {
      open.close();
    }
  }

  /** A pooled connection may have died while idle, so one that is found dead costs a second try. */
  private <T> T run(Work<T> work, long deadline) {
    boolean isSecondTry = false;
    try (Uninterrupted waiting = new Uninterrupted()) {
      while (true) {
        Connection connection = borrow(deadline, waiting, isSecondTry);
        try (Session session = new Session(connection, Dialect.POSTGRESQL, isSecondTry)) {
          return work.on(session);
        } catch (SQLException fault) {
          isChecked = false;
          boolean isLost = isConnectionLost(fault);
          // After a failover, the pool's connections may lead to what is now a standby.
          if (isLost || READ_ONLY.equals(fault.getSQLState())) {
            Objects.requireNonNull(pool).getHikariPoolMXBean().softEvictConnections();
          }
          if (!isLost || isSecondTry || fault.getCause() instanceof SocketTimeoutException) {
            throw server.explain(fault, isLost || isSecondTry);
          }
          isSecondTry = true;
        }
      }
    }
  }

  private Connection borrow(long deadline, Uninterrupted waiting, boolean mayHaveBeenStored) {
    try {
      while (System.nanoTime() - deadline < 0) {
        try {
          return checkedPool().getConnection();
        } catch (SQLException noneYet) {
          boolean cannotConnect = !waiting.absorb() && noneYet.getCause() != null;
          if (cannotConnect) {
            isChecked = false;
          }
        }
      }
    } catch (LedgerException fault) {
      throw new LedgerException(String.valueOf(fault.getMessage()), mayHaveBeenStored);
    }
    throw server.unavailable(
        "no connection came free in " + PATIENCE.toSeconds() + " seconds", mayHaveBeenStored);
  }

  /** Callers share one check, whose failure is quick and names the real cause. */
  private HikariDataSource checkedPool() {
    HikariDataSource open = pool;
    return open != null && isChecked ? open : await(sharedCheck());
  }

  private synchronized CompletableFuture<HikariDataSource> sharedCheck() {
    if (checking == null || checking.isDone()) {
      // The driver's and the pool's own threads inherit from this one, and not from a caller.
      checking =
          CompletableFuture.supplyAsync(
              this::check, work -> AgentThreads.create("ledger-connect", work).start());
    }
    return checking;
  }

  private HikariDataSource check() {
    try {
      server.check();
    } catch (SQLException fault) {
      throw server.explain(fault, false);
    }
    HikariDataSource open = Objects.requireNonNullElseGet(pool, this::newPool);
    pool = open;
    isChecked = true;
    return open;
  }

  private HikariDataSource newPool() {
    HikariConfig config = new HikariConfig();
    // Unnamed, it would count itself in a system property.
    config.setPoolName("holdfire");
    config.setDataSource(server.asDataSource());
    config.setThreadFactory(work -> AgentThreads.create("ledger-pool", work));
    config.setMaximumPoolSize(POOL_SIZE);
    // With none to keep, the pool stops backing off as soon as nobody waits for it.
    config.setMinimumIdle(0);
    config.setInitializationFailTimeout(-1);
    config.setConnectionTimeout(SLICE.toMillis());
    config.setValidationTimeout(Duration.ofSeconds(1).toMillis());
    return new HikariDataSource(config);
  }

  private void closeAside() {
    if (aside != null) {
      aside.close();
      aside = null;
    }
  }

  /** The connection broke, or the server ended the session. */
  private static boolean isConnectionLost(SQLException fault) {
    String state = Objects.requireNonNullElse(fault.getSQLState(), "");
    return state.startsWith("08") || state.startsWith("57P") || state.equals("25P03");
  }

  /** Joining, unlike getting, outlasts an interrupt and keeps it. */
  private static <T> T await(CompletableFuture<T> future) {
    try {
      return future.join();
    } catch (CompletionException failed) {
      throw failed.getCause() instanceof LedgerException fault ? fault : failed;
    }
  }
}
