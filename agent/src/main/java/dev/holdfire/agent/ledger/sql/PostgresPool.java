package dev.holdfire.agent.ledger.sql;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.holdfire.agent.heap.AgentThreads;
import dev.holdfire.agent.ledger.LedgerException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** This process's share of a server's connections, lent once the server has been checked. */
final class PostgresPool {
  static final int MAX_SIZE = 10;

  /** The pool is waited for in slices, so that a server that is down is noticed at once. */
  private static final Duration SLICE = Duration.ofMillis(250);

  private static final long CHECK_SLICE = Duration.ofMillis(10).toNanos();

  /** Processes that start together cannot count each other yet, so each assumes this many. */
  private static final int SHARERS_AT_START = 4;

  private static final String LIMIT =
      """
      SELECT least(nullif(rolconnlimit, -1), nullif(datconnlimit, -1)) FROM pg_roles, pg_database
      WHERE rolname = session_user AND NOT rolsuper AND datname = current_database()
      UNION ALL SELECT 0 ORDER BY 1 DESC NULLS LAST""";
  private static final String PROCESSES =
      "SELECT count(*) FROM holdfire_owners WHERE lease_until > {now}";

  private final PostgresServer server;
  private final WaitingRoom room;
  private volatile @Nullable HikariDataSource pool;

  /** Whether nothing has gone wrong since the server and its tables were last checked. */
  private volatile boolean isChecked;

  private volatile boolean isRationed;
  private volatile boolean hasTried;
  private @Nullable CompletableFuture<?> checking;

  PostgresPool(PostgresServer server, WaitingRoom room) {
    this.server = server;
    this.room = room;
  }

  /** Loading the driver on a busy machine must not use up the first callers' patience. */
  void awaitFirstCheck() {
    if (!hasTried) {
      awaitCheck();
    }
  }

  void awaitCheck() {
    if (!isChecked) {
      await(sharedCheck());
    }
  }

  /** Whether a limit on connections leaves this process none to spare outside the pool. */
  boolean isRationed() {
    return isRationed;
  }

  /** The deadline is a {@link System#nanoTime}. */
  Connection borrow(long deadline, Uninterrupted waiting) {
    CompletableFuture<?> check = null;
    try (WaitingRoom.Wait wait = room.enter(System.nanoTime())) {
      for (long now = System.nanoTime(); now - deadline < 0; now = System.nanoTime()) {
        if (!wait.mayGoOn(now)) {
          throw server.unavailable(WaitingRoom.FULL, false);
        }
        if (check == null && !isChecked) {
          check = sharedCheck();
        }
        if (check == null) {
          Connection connection = tryToBorrow(waiting);
          if (connection != null) {
            return connection;
          }
        } else if (check.isDone()) {
          await(check);
          check = null;
        } else {
          waiting.pause(CHECK_SLICE);
        }
      }
    }
    String lack = check == null ? "no connection came free" : "the server did not answer";
    throw server.unavailable(lack + " in " + Database.PATIENCE.toSeconds() + " seconds", false);
  }

  /**
   * Has the server checked before the next loan, and replaces connections that may lead nowhere.
   */
  void distrust(SQLException fault) {
    isChecked = false;
    HikariDataSource open = pool;
    if (open != null
        && (PostgresServer.isConnectionLost(fault) || PostgresServer.isReadOnly(fault))) {
      open.getHikariPoolMXBean().softEvictConnections();
    }
  }

  /** Follows the size of the fleet, and leaves a share for a newcomer or an operator. */
  boolean resize(Session session) throws SQLException {
    resize(share(session, 1, 1));
    return true;
  }

  void close() {
    HikariDataSource open = pool;
    if (open != null) {
      open.close();
    }
  }

  /** Joining, unlike getting, outlasts an interrupt and keeps it. */
  static <T> T await(CompletableFuture<T> future) {
    try {
      return future.join();
    } catch (CompletionException failed) {
      throw failed.getCause() instanceof LedgerException fault ? fault : failed;
    }
  }

  private @Nullable Connection tryToBorrow(Uninterrupted waiting) {
    try {
      return Objects.requireNonNull(pool).getConnection();
    } catch (SQLException noneYet) {
      Throwable cause = noneYet.getCause();
      if (!waiting.absorb() && cause != null && !PostgresServer.isFull(cause)) {
        isChecked = false;
      }
      return null;
    }
  }

  /** Callers share one check, whose failure names the real cause. */
  private synchronized CompletableFuture<?> sharedCheck() {
    if (checking == null || checking.isDone()) {
      // The driver's and the pool's own threads inherit from this one, and not from a caller.
      checking =
          CompletableFuture.runAsync(
              this::check, work -> AgentThreads.create("ledger-connect", work).start());
    }
    return checking;
  }

  private void check() {
    long deadline = System.nanoTime() + Database.PATIENCE.toNanos();
    try {
      while (!tryToCheck(deadline)) {
        LockSupport.parkNanos(SLICE.toNanos());
      }
      isChecked = true;
    } catch (SQLException fault) {
      throw server.explain(fault, false);
    } finally {
      hasTried = true;
    }
  }

  /** False if the server has no connection free yet. */
  private boolean tryToCheck(long deadline) throws SQLException {
    try (Session session = server.newSession()) {
      server.tables.create(session);
      if (pool == null) {
        resize(share(session, 2, SHARERS_AT_START));
      }
      server.tables.upgrade(session, false);
      return true;
    } catch (SQLException fault) {
      if (!PostgresServer.isFull(fault) || System.nanoTime() - deadline > 0) {
        throw fault;
      }
      // The connections that are in use may be this pool's own.
      return pool != null;
    }
  }

  /** Counts the processes that hold a lease, and so many more, but at least so many. */
  private static long share(Session session, int more, int atLeast) throws SQLException {
    long limit = session.number(LIMIT);
    return limit == 0
        ? Long.MAX_VALUE
        : Math.max(1, limit / Math.max(atLeast, session.number(PROCESSES) + more));
  }

  private synchronized void resize(long share) {
    int size = (int) Math.min(MAX_SIZE, share);
    isRationed = share <= MAX_SIZE;
    HikariDataSource open = Objects.requireNonNullElseGet(pool, () -> newPool(size));
    open.getHikariConfigMXBean().setMaximumPoolSize(size);
    if (open.getHikariPoolMXBean().getTotalConnections() > size) {
      open.getHikariPoolMXBean().softEvictConnections();
    }
    pool = open;
  }

  private HikariDataSource newPool(int size) {
    HikariConfig config = new HikariConfig();
    // Unnamed, it would count itself in a system property.
    config.setPoolName("holdfire");
    config.setDataSource(server.asDataSource());
    config.setThreadFactory(work -> AgentThreads.create("ledger-pool", work));
    config.setMaximumPoolSize(size);
    // With none to keep, the pool stops backing off as soon as nobody waits for it.
    config.setMinimumIdle(0);
    config.setInitializationFailTimeout(-1);
    config.setConnectionTimeout(SLICE.toMillis());
    config.setValidationTimeout(Duration.ofSeconds(1).toMillis());
    return new HikariDataSource(config);
  }
}
