package dev.holdfire.benchmarks.ledger;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;

/** A SQL store with the ledger's durability settings, and a quick way to fill it. */
enum Store {
  SQLITE(
      "?journal_mode=WAL&synchronous=FULL&busy_timeout=60000",
      "BLOB",
      "randomblob(32)",
      "PRAGMA wal_checkpoint(TRUNCATE)"),
  POSTGRESQL("", "BYTEA", "sha256(uuid_send(gen_random_uuid()))", "CHECKPOINT");

  private static final String NUMBERS =
      "WITH RECURSIVE numbers (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < %d) ";

  /** Keyed successes that are held until the year 2100. */
  private static final String CALLS =
      """
      INSERT INTO holdfire_calls (call_key, id, tool, receipt, attempts, twin_refused, fence, outcome,
        crashed, started_at, ended_at, expires_at, host, pid, bound_arguments, result_digest, result)
      SELECT {key}, '00000000-0000-7000-8000-000000000000', 'createTicket', 0, 1, 0, n, 'applied',
        0, n, n, 4102444800000 + n, 'benchmark', 1, {key}, {key}, '"ticket"' FROM numbers""";

  private static final String FILLED = " WHERE host = 'benchmark'";

  private final String options;
  private final String bytes;
  private final String randomKey;
  private final String flush;

  Store(String options, String bytes, String randomKey, String flush) {
    this.options = options;
    this.bytes = bytes;
    this.randomKey = randomKey;
    this.flush = flush;
  }

  Connection connect(String url) throws SQLException {
    return DriverManager.getConnection(url + options);
  }

  void createBareTable(String url) throws SQLException {
    try (Connection connection = connect(url);
        Statement statement = connection.createStatement()) {
      statement.execute(
          "CREATE TABLE bare (call_key " + bytes + " NOT NULL PRIMARY KEY, state TEXT NOT NULL)");
    }
  }

  void fillLedger(String url, int records) throws SQLException {
    fill(url, "holdfire_calls", CALLS, records);
  }

  /** Lets the records that were filled in expire after a while. Returns when, in milliseconds. */
  long expireFilled(String url, Duration after) throws SQLException {
    long expiry = System.currentTimeMillis() + after.toMillis();
    try (Connection connection = connect(url);
        Statement statement = connection.createStatement()) {
      statement.execute("UPDATE holdfire_calls SET expires_at = " + expiry + FILLED);
      statement.execute(flush);
    }
    return expiry;
  }

  long countFilled(String url) throws SQLException {
    try (Connection connection = connect(url);
        Statement statement = connection.createStatement();
        ResultSet count = statement.executeQuery("SELECT count(*) FROM holdfire_calls" + FILLED)) {
      count.next();
      return count.getLong(1);
    }
  }

  void fillBareTable(String url, int records) throws SQLException {
    fill(url, "bare", "INSERT INTO bare SELECT {key}, 'applied' FROM numbers", records);
  }

  private void fill(String url, String table, String insert, int records) throws SQLException {
    try (Connection connection = connect(url);
        Statement statement = connection.createStatement()) {
      long lacking;
      try (ResultSet count = statement.executeQuery("SELECT count(*) FROM " + table)) {
        count.next();
        lacking = records - count.getLong(1);
      }
      if (lacking > 0) {
        statement.execute(NUMBERS.formatted(lacking) + insert.replace("{key}", randomKey));
      }
      // Or the store would catch up during the measurement.
      if (this == POSTGRESQL) {
        statement.execute("VACUUM ANALYZE");
      }
      statement.execute(flush);
    }
  }
}
