package dev.holdfire.agent.ledger.sql;

import dev.holdfire.agent.config.LedgerLocation;
import dev.holdfire.agent.ledger.LedgerException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Objects;
import javax.sql.DataSource;
import org.postgresql.ds.PGSimpleDataSource;

/** Connects to the server of a PostgreSQL ledger, and says what is wrong with it. */
final class PostgresServer {
  final PostgresTables tables;

  private final LedgerLocation location;
  private final PostgresUrl url;

  PostgresServer(LedgerLocation location, boolean mayCreate) {
    this.location = location;
    this.url = new PostgresUrl(location.address(), mayCreate);
    this.tables = new PostgresTables(location, mayCreate);
  }

  /** Outside the pool. */
  Session newSession() throws SQLException {
    return new Session(connect(), Dialect.POSTGRESQL, false);
  }

  /** The pool's own ways to connect go through the application's DriverManager. */
  DataSource asDataSource() {
    return new PGSimpleDataSource() {
      @Override
      public Connection getConnection() throws SQLException {
        return connect();
      }
    };
  }

  LedgerException explain(SQLException fault, boolean mayHaveBeenStored) {
    return unavailable(reason(fault), mayHaveBeenStored);
  }

  LedgerException unavailable(String reason, boolean mayHaveBeenStored) {
    return LedgerException.unavailable(location, reason, mayHaveBeenStored);
  }

  static String reason(SQLException fault) {
    String said =
        String.valueOf(fault.getMessage())
            .lines()
            .findFirst()
            .orElse("")
            .strip()
            .replaceFirst("\\.$", "");
    if (state(fault).equals("57014")) {
      return "it stayed locked or busy for too long (" + said + ")";
    }
    return said.contains("targetServerType: primary")
        ? "no server in the URL takes writes: each is a standby, read-only or down"
        : said;
  }

  /** The connection broke, or the server ended the session. */
  static boolean isConnectionLost(SQLException fault) {
    String state = state(fault);
    return state.startsWith("08") || state.startsWith("57P") || state.equals("25P03");
  }

  /** The server has become a standby, and did not run the statement. */
  static boolean isReadOnly(SQLException fault) {
    return state(fault).equals("25006");
  }

  /** The server is up, and the role, the database or the server has all its connections. */
  static boolean isFull(Throwable fault) {
    return fault instanceof SQLException refusal && state(refusal).equals("53300");
  }

  private Connection connect() throws SQLException {
    Connection connection = url.connect();
    try {
      PostgresSettings.prepare(connection);
      return connection;
    } catch (SQLException fault) {
      connection.close();
      throw fault;
    }
  }

  private static String state(SQLException fault) {
    return Objects.requireNonNullElse(fault.getSQLState(), "");
  }
}
