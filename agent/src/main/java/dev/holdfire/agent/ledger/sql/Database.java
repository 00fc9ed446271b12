package dev.holdfire.agent.ledger.sql;

import dev.holdfire.agent.config.LedgerLocation;
import dev.holdfire.agent.ledger.LedgerException;
import java.sql.SQLException;
import java.time.Duration;

/**
 * Runs work on a store, which it opens when needed and again after a fault. Each method but scan
 * ends within a bounded time, whether or not the thread is interrupted, and throws {@link
 * LedgerException} with the cause in plain words.
 */
interface Database extends AutoCloseable {
  /** For how long a lock or a connection is waited for. */
  Duration PATIENCE = Duration.ofSeconds(6);

  /** Work may be run again, and on another thread. */
  @FunctionalInterface
  interface Work<T> {
    T on(Session session) throws SQLException;
  }

  /** Touches nothing yet. */
  static Database at(LedgerLocation location, boolean mayCreate) {
    return switch (location.store()) {
      case SQLITE -> new SqliteDatabase(new SqliteFile(location, mayCreate));
      case POSTGRESQL -> new PostgresDatabase(new PostgresServer(location, mayCreate));
      case MEMORY -> throw new IllegalArgumentException("The memory ledger has no database");
    };
  }

  /** Known once the store is open, so ask from inside the work. */
  Layout layout();

  /** How often this process has found the store gone, and another in its place. */
  default int timesLost() {
    return 0;
  }

  /** Does the store's own housekeeping. For the sweeper's thread. */
  default void tend() {}

  <T> T read(Work<T> work);

  /** Like {@link #read}, for an operator's query. It may take long, and keeps no call waiting. */
  <T> T scan(Work<T> work);

  /** Makes one change, which is durable on return. */
  <T> T write(Work<T> work);

  /** Makes several changes, all or none. */
  <T> T transact(Work<T> work);

  /** Like {@link #write}, on a connection that no call can keep busy. For one thread only. */
  <T> T writeAside(Work<T> work);

  @Override
  void close();
}
