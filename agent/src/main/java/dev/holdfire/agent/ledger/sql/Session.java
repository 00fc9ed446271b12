package dev.holdfire.agent.ledger.sql;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** A connection with its prepared statements, for one thread at a time. */
final class Session implements AutoCloseable {
  private static final int ROWS_AT_ONCE = 200;

  private final Connection connection;
  private final Dialect dialect;
  private final boolean isSecondTry;
  private final Map<String, PreparedStatement> prepared = new HashMap<>();
  private boolean isInTransaction;

  @FunctionalInterface
  interface RowReader<T> {
    T read(ResultSet row) throws SQLException;
  }

  Session(Connection connection, Dialect dialect, boolean isSecondTry) {
    this.connection = connection;
    this.dialect = dialect;
    this.isSecondTry = isSecondTry;
  }

  Connection connection() {
    return connection;
  }

  /** If so, the work's first try lost its connection, and may have been committed. */
  boolean isSecondTry() {
    return isSecondTry;
  }

  /** Whether a SQLite transaction has begun and not ended. */
  boolean isInTransaction() {
    return isInTransaction;
  }

  /** Returns the number of rows changed. */
  int update(String statement, Values values) throws SQLException {
    return prepare(statement, values).executeUpdate();
  }

  <T> List<T> query(String statement, Values values, RowReader<T> reader) throws SQLException {
    try (ResultSet rows = prepare(statement, values).executeQuery()) {
      List<T> found = new ArrayList<>();
      while (rows.next()) {
        found.add(reader.read(rows));
      }
      return found;
    }
  }

  /** Hands over each row as it is read. PostgreSQL does so only inside a transaction. */
  <T> void stream(String statement, Values values, RowReader<T> reader, Consumer<T> each)
      throws SQLException {
    PreparedStatement query = prepare(statement, values);
    if (dialect == Dialect.POSTGRESQL) {
      query.setFetchSize(ROWS_AT_ONCE);
    }
    try (ResultSet rows = query.executeQuery()) {
      while (rows.next()) {
        each.accept(reader.read(rows));
      }
    }
  }

  /** For a query without parameters that gives one number. A null is 0. */
  long number(String query) throws SQLException {
    return query(query, new Values(), row -> row.getLong(1)).get(0);
  }

  /** For a statement that runs once. */
  void execute(String statement) throws SQLException {
    try (Statement once = connection.createStatement()) {
      once.execute(dialect.translate(statement));
    }
  }

  /** If this throws, the session must be closed, which rolls back. */
  <T> T inTransaction(Database.Work<T> work) throws SQLException {
    if (dialect == Dialect.SQLITE) {
      // Takes the write lock now: asked for later, it could not be waited for.
      update("BEGIN IMMEDIATE", new Values());
      isInTransaction = true;
      T result = work.on(this);
      update("COMMIT", new Values());
      isInTransaction = false;
      return result;
    }
    if (!connection.getAutoCommit()) {
      return work.on(this);
    }
    connection.setAutoCommit(false);
    T result = work.on(this);
    connection.commit();
    connection.setAutoCommit(true);
    return result;
  }

  /** Closing a connection closes its statements. */
  @Override
  public void close() {
    try {
      connection.close();
    } catch (SQLException alreadyBroken) {
      // It is given up either way.
    }
  }

  private PreparedStatement prepare(String statement, Values values) throws SQLException {
    PreparedStatement ready = prepared.get(statement);
    if (ready == null) {
      ready = connection.prepareStatement(dialect.translate(statement));
      prepared.put(statement, ready);
    }
    values.bindTo(ready);
    return ready;
  }
}
