package dev.holdfire.agent.ledger.sql;

import dev.holdfire.agent.ledger.sql.Database.Work;
import java.sql.SQLException;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** One connection to a SQLite file, for one thread at a time. It waits out other processes. */
final class SqliteLine {
  private static final long MIN_PAUSE_NANOS = 100_000;
  private static final long MAX_PAUSE_NANOS = 2_000_000;

  private final SqliteFile file;
  private SqliteFile.@Nullable Open connection;

  /** Stays set after a lack of stack, which may have left a transaction open. */
  private boolean isSuspect;

  SqliteLine(SqliteFile file) {
    this.file = file;
  }

  /** The deadline is a {@link System#nanoTime}. */
  <T> T run(long deadline, Work<T> work) {
    try (Uninterrupted waiting = new Uninterrupted()) {
      while (true) {
        try {
          return attempt(work);
        } catch (SQLException fault) {
          if (!SqliteFile.isBusy(fault) || System.nanoTime() - deadline > 0) {
            throw file.explain(fault);
          }
          waiting.pause(ThreadLocalRandom.current().nextLong(MIN_PAUSE_NANOS, MAX_PAUSE_NANOS));
        }
      }
    }
  }

  void close() {
    SqliteFile.Open open = connection;
    connection = null;
    if (open != null) {
      open.close();
    }
    isSuspect = false;
  }

  private <T> T attempt(Work<T> work) throws SQLException {
    Session open = open();
    isSuspect = true;
    try {
      T result = work.on(open);
      isSuspect = false;
      return result;
    } catch (SQLException fault) {
      isSuspect = !SqliteFile.isBusy(fault) || open.isInTransaction();
      throw fault;
    } finally {
      if (isSuspect) {
        close();
      }
    }
  }

  private Session open() throws SQLException {
    if (connection == null || !connection.isIntact() || isSuspect) {
      close();
      connection = file.open();
    }
    return connection.session();
  }
}
