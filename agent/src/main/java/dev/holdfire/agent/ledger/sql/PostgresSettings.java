package dev.holdfire.agent.ledger.sql;

import dev.holdfire.agent.ledger.sql.Database.Work;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.postgresql.PGConnection;

/**
 * The server's settings that the ledger relies on. A connection of its own gets them once. Behind a
 * pooler the server's session is shared with others, so each transaction sets them for itself.
 */
final class PostgresSettings {
  /**
   * An acknowledged record must survive a crash, a paused process must not keep rows locked, and a
   * plan made while the table was small must not scan it once it has grown. Forbidding scans makes
   * those of the small tables look dear enough to compile.
   */
  private static final String SET =
      """
      SELECT set_config(name, value, {local}) FROM (VALUES
        ('synchronous_commit', CASE current_setting('synchronous_commit')
          WHEN 'remote_apply' THEN 'remote_apply' ELSE 'on' END),
        ('statement_timeout', '%ds'), ('idle_in_transaction_session_timeout', '5s'),
        ('enable_seqscan', 'off'), ('jit', 'off')) AS settings (name, value)"""
          .formatted(Database.PATIENCE.toSeconds());

  private static final String FOR_SESSION =
      "SET default_transaction_isolation = 'read committed'; " + SET.replace("{local}", "false");
  private static final String FOR_TRANSACTION =
      "SET TRANSACTION ISOLATION LEVEL READ COMMITTED; " + SET.replace("{local}", "true");

  private PostgresSettings() {}

  /** For a new connection. */
  static void prepare(Connection connection) throws SQLException {
    PGConnection driver = connection.unwrap(PGConnection.class);
    try (Statement statement = connection.createStatement()) {
      try (ResultSet pid = statement.executeQuery("SELECT pg_backend_pid()")) {
        // A pooler greets its client with a process id that it has made up.
        if (pid.next() && pid.getInt(1) != driver.getBackendPID()) {
          driver.setPrepareThreshold(0);
        }
      }
      if (!isShared(connection)) {
        statement.execute(FOR_SESSION);
      }
    }
  }

  static <T> T run(Session session, Work<T> work) throws SQLException {
    if (!isShared(session.connection())) {
      return work.on(session);
    }
    return session.inTransaction(
        inside -> {
          inside.execute(FOR_TRANSACTION);
          return work.on(inside);
        });
  }

  /** A connection that keeps no prepared statement in its session keeps no setting there either. */
  static boolean isShared(Connection connection) throws SQLException {
    return connection.unwrap(PGConnection.class).getPrepareThreshold() == 0;
  }
}
