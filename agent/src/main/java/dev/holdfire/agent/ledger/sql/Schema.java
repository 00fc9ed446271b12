package dev.holdfire.agent.ledger.sql;

import java.sql.SQLException;
import java.util.List;

/** The tables, and the check that keeps this release away from any others. */
final class Schema {
  static final int VERSION = 1;

  /** Word for word, so that both stores use the index on it. It includes running calls. */
  static final String UNSETTLED = "outcome IN ('unknown', 'partial')";

  private static final List<String> STATEMENTS =
      List.of(
          "CREATE TABLE holdfire_schema (version INTEGER NOT NULL)",
          "INSERT INTO holdfire_schema VALUES (" + VERSION + ")",
          """
          CREATE TABLE holdfire_calls (
            call_key {bytes} NOT NULL PRIMARY KEY,
            id TEXT NOT NULL,
            tool TEXT NOT NULL,
            receipt INTEGER NOT NULL,
            attempts BIGINT NOT NULL,
            twin_refused INTEGER NOT NULL,
            fence BIGINT NOT NULL,
            owner BIGINT,
            outcome TEXT NOT NULL,
            crashed INTEGER NOT NULL,
            started_at BIGINT NOT NULL,
            ended_at BIGINT,
            expires_at BIGINT,
            doubt_window BIGINT,
            settled_window BIGINT,
            replay_window BIGINT,
            host TEXT NOT NULL,
            pid BIGINT NOT NULL,
            trace_id TEXT,
            span_id TEXT,
            error_class TEXT,
            bound_arguments {bytes},
            result_digest {bytes},
            slots TEXT,
            nested TEXT,
            items TEXT,
            arguments TEXT,
            result TEXT)""",
          "CREATE INDEX holdfire_calls_unsettled ON holdfire_calls (id) WHERE " + UNSETTLED,
          "CREATE INDEX holdfire_calls_expiry ON holdfire_calls (expires_at)"
              + " WHERE expires_at IS NOT NULL",
          """
          CREATE TABLE holdfire_owners (
            id BIGINT NOT NULL PRIMARY KEY,
            host TEXT NOT NULL,
            pid BIGINT NOT NULL,
            lease_until BIGINT NOT NULL,
            judges_from BIGINT NOT NULL)""",
          """
          CREATE TABLE holdfire_resolutions (
            id TEXT NOT NULL,
            tool TEXT NOT NULL,
            attempts BIGINT NOT NULL,
            outcome TEXT NOT NULL,
            resolved_at BIGINT NOT NULL,
            resolved_by TEXT NOT NULL,
            host TEXT NOT NULL,
            reason TEXT)""",
          "CREATE INDEX holdfire_resolutions_age ON holdfire_resolutions (resolved_at)");

  private Schema() {}

  /** A store that answers, and that this release must leave alone. */
  static final class Unusable extends SQLException {
    private static final long serialVersionUID = 1L;

    Unusable(String reason) {
      super(reason);
    }
  }

  /** False if the store is empty, and may be given the tables. It changes nothing. */
  static boolean exists(Session session, boolean mayCreate) throws SQLException {
    List<String> tables = session.query("{tables}", new Values(), row -> row.getString(1));
    if (tables.contains("holdfire_schema")) {
      requireThisVersion(session);
      return true;
    }
    if (!tables.isEmpty()) {
      throw new Unusable("it has tables that are not a Holdfire ledger's, and is left untouched");
    }
    if (!mayCreate) {
      throw new Unusable("it holds no Holdfire ledger");
    }
    return false;
  }

  /** For a transaction that keeps other creators out. */
  static boolean createIfAbsent(Session session) throws SQLException {
    if (exists(session, true)) {
      return false;
    }
    for (String statement : STATEMENTS) {
      session.execute(statement);
    }
    return Additions.addMissing(session);
  }

  static void requireThisVersion(Session session) throws SQLException {
    List<Long> versions =
        session.query("SELECT version FROM holdfire_schema", new Values(), row -> row.getLong(1));
    long newest = versions.stream().mapToLong(Long::longValue).max().orElse(0);
    if (newest > VERSION) {
      throw new Unusable(
          "its schema has version %d, newer than this release's %d, and is left untouched; upgrade the agent"
              .formatted(newest, VERSION));
    }
    if (newest != VERSION) {
      throw new Unusable("its table holdfire_schema names no version, and it is left untouched");
    }
  }
}
