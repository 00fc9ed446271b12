package dev.holdfire.agent.ledger.sql;

import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;

/**
 * What a ledger of format 1 gains in place. Release 0.1.0 goes on using that ledger, so only
 * nullable columns, indexes and tables are added, and the version stays.
 *
 * <p>To add a column, list it here, and write and read it in {@link Rows}.
 */
final class Additions {
  /**
   * Whether a row's added columns are about its invocation. Release 0.1.0 leaves them as they were
   * when it stores another invocation in the row.
   */
  static final String ARE_FRESH = "added_for = id";

  private static final List<Column> CALL_COLUMNS =
      List.of(
          new Column("added_for", "TEXT"),
          new Column("user_fingerprint", "BIGINT"),
          new Column("shared_call", "{bytes}"),
          new Column("reason", "TEXT"),
          new Column("reason_fence", "BIGINT"),
          new Column("lost_request", "TEXT"),
          new Column("scope", "TEXT"),
          new Column("user_name", "TEXT"),
          new Column("conversation", "TEXT"),
          new Column("app_trace_id", "TEXT"),
          new Column("caller_invocation", "TEXT"),
          new Column("shown", "TEXT"),
          new Column("enclosing", "TEXT"),
          new Column("identified_by", "BIGINT"));

  /** A table that this role may not read counts as missing, though it exists. */
  private static final List<Table> TABLES =
      List.of(
          new Table(
              "holdfire_history",
              """
              CREATE TABLE IF NOT EXISTS holdfire_history (
                id TEXT NOT NULL PRIMARY KEY, state TEXT NOT NULL, call_key {bytes},
                closed_at BIGINT NOT NULL, expires_at BIGINT, tool TEXT NOT NULL,
                fence BIGINT NOT NULL, attempts BIGINT NOT NULL, crashed INTEGER NOT NULL,
                started_at BIGINT NOT NULL, ended_at BIGINT, host TEXT NOT NULL,
                pid BIGINT NOT NULL, trace_id TEXT, error_class TEXT, items TEXT, nested TEXT,
                arguments TEXT, reason TEXT, lost_request TEXT, scope TEXT, user_name TEXT,
                conversation TEXT, app_trace_id TEXT, caller_invocation TEXT, shown TEXT,
                enclosing TEXT)""",
              "CREATE INDEX IF NOT EXISTS holdfire_history_age ON holdfire_history (closed_at)",
              "CREATE INDEX IF NOT EXISTS holdfire_history_start ON holdfire_history (started_at)"),
          new Table(
              "holdfire_tools",
              """
              CREATE TABLE IF NOT EXISTS holdfire_tools (
                fingerprint BIGINT NOT NULL PRIMARY KEY, tool TEXT NOT NULL, tool_id TEXT NOT NULL,
                signature TEXT NOT NULL, key_paths TEXT NOT NULL, incidental TEXT NOT NULL,
                scope_from TEXT NOT NULL, declared_at BIGINT NOT NULL)"""));

  private static final List<Index> CALL_INDEXES =
      List.of(new Index("holdfire_calls_set_aside", "(shared_call) WHERE shared_call IS NOT NULL"));

  private record Column(String name, String type) {
    String add() {
      return "ALTER TABLE holdfire_calls ADD COLUMN " + name + " " + type;
    }
  }

  private record Table(String name, List<String> statements) {
    Table(String name, String... statements) {
      this(name, List.of(statements));
    }
  }

  record Index(String name, String definition) {
    String create(String manner) {
      return "CREATE INDEX " + manner + name + " ON holdfire_calls " + definition;
    }
  }

  private Additions() {}

  static List<String> callColumns() {
    return CALL_COLUMNS.stream().map(Column::name).toList();
  }

  /** The statements that a ledger still needs. Only those for indexes read its rows. */
  record Missing(List<String> quick, List<Index> indexes) {
    boolean isEmpty() {
      return quick.isEmpty() && indexes.isEmpty();
    }

    List<String> statements() {
      return Stream.concat(quick.stream(), indexes.stream().map(index -> index.create("")))
          .toList();
    }
  }

  static Missing missingFrom(Session session) throws SQLException {
    List<String> present = session.query("{parts}", new Values(), row -> row.getString(1));
    Stream<String> columns =
        CALL_COLUMNS.stream().filter(column -> !present.contains(column.name)).map(Column::add);
    Stream<String> tables =
        TABLES.stream()
            .filter(table -> !present.contains(table.name))
            .flatMap(table -> table.statements.stream());
    return new Missing(
        Stream.concat(columns, tables).toList(),
        CALL_INDEXES.stream().filter(index -> !present.contains(index.name)).toList());
  }

  /** For a transaction that keeps other upgraders out. */
  static boolean addMissing(Session session) throws SQLException {
    for (String statement : missingFrom(session).statements()) {
      session.execute(statement);
    }
    return true;
  }
}
