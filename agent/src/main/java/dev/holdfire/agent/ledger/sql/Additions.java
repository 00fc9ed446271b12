package dev.holdfire.agent.ledger.sql;

import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;

/**
 * What a ledger of format 1 gains in place. Release 0.1.0 goes on using that ledger, so only
 * nullable columns and indexes are added, and the version stays.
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
          new Column("reason_fence", "BIGINT"));

  private static final List<Index> CALL_INDEXES =
      List.of(new Index("holdfire_calls_set_aside", "(shared_call) WHERE shared_call IS NOT NULL"));

  private record Column(String name, String type) {
    String add() {
      return "ALTER TABLE holdfire_calls ADD COLUMN " + name + " " + type;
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
  record Missing(List<String> columns, List<Index> indexes) {
    boolean isEmpty() {
      return columns.isEmpty() && indexes.isEmpty();
    }

    List<String> statements() {
      return Stream.concat(columns.stream(), indexes.stream().map(index -> index.create("")))
          .toList();
    }
  }

  static Missing missingFrom(Session session) throws SQLException {
    List<String> present =
        session.query("{columns and indexes}", new Values(), row -> row.getString(1));
    return new Missing(
        CALL_COLUMNS.stream()
            .filter(column -> !present.contains(column.name))
            .map(Column::add)
            .toList(),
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
