package dev.holdfire.agent.ledger.sql;

import dev.holdfire.agent.config.LedgerLocation;
import dev.holdfire.agent.ledger.LedgerException;
import dev.holdfire.agent.ledger.sql.Schema.Unusable;
import dev.holdfire.agent.log.Log;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.Properties;
import javax.sql.DataSource;
import org.postgresql.Driver;
import org.postgresql.ds.PGSimpleDataSource;

/** Connects to the server of a PostgreSQL ledger, and says what is wrong with it. */
final class PostgresServer {
  /** The advisory lock that creators take: "holdfire" in ASCII. */
  private static final long CREATION_LOCK = 0x686f6c6466697265L;

  /**
   * An acknowledged record must survive a crash, a paused process must not keep rows locked, and a
   * plan made while the table was small must not scan it once it has grown. Forbidding scans makes
   * those of the small tables look dear enough to compile.
   */
  private static final String OPTIONS =
      "-c synchronous_commit=on -c default_transaction_isolation=read\\ committed"
          + " -c statement_timeout=%ds -c idle_in_transaction_session_timeout=5s -c enable_seqscan=off"
          + " -c jit=off";

  private static final long CONNECT_SECONDS = 5;

  /** On top of a statement's own time, for a server that has gone silent. */
  private static final long SILENCE_SECONDS = 2;

  private final LedgerLocation location;
  private final boolean mayCreate;
  private volatile Layout layout = Layout.CURRENT;

  PostgresServer(LedgerLocation location, boolean mayCreate) {
    this.location = location;
    this.mayCreate = mayCreate;
  }

  /** The URL's own parameters win over these. */
  Connection connect() throws SQLException {
    long patience = Database.PATIENCE.toSeconds();
    Properties defaults = new Properties();
    defaults.setProperty("ApplicationName", "holdfire");
    defaults.setProperty("connectTimeout", Long.toString(CONNECT_SECONDS));
    defaults.setProperty("socketTimeout", Long.toString(patience + SILENCE_SECONDS));
    defaults.setProperty("tcpKeepAlive", "true");
    defaults.setProperty("logServerErrorDetail", "false");
    defaults.setProperty("options", OPTIONS.replace("%d", Long.toString(patience)));
    // The driver's own complaint would quote the URL, and so the password.
    if (!PrivateDriver.INSTANCE.acceptsURL(location.address())) {
      throw new Unusable("the URL is malformed; use jdbc:postgresql://<host>:<port>/<database>");
    }
    return Objects.requireNonNull(PrivateDriver.INSTANCE.connect(location.address(), defaults));
  }

  /** Makes the tables if there are none, and refuses any but this release's. */
  void check() throws SQLException {
    try (Session session = new Session(connect(), Dialect.POSTGRESQL, false)) {
      if (!Schema.exists(session, mayCreate)) {
        changeSchema(session, Schema::createIfAbsent);
      }
      List<String> missing = Additions.missingFrom(session);
      boolean isCurrent = missing.isEmpty() || (mayCreate && tryToAdd(session, missing));
      layout = isCurrent ? Layout.CURRENT : Layout.FIRST;
    }
  }

  Layout layout() {
    return layout;
  }

  /** A ledger that cannot be upgraded serves as it did, since refusing writes would be worse. */
  private boolean tryToAdd(Session session, List<String> missing) {
    try {
      return changeSchema(session, Additions::addMissing);
    } catch (SQLException fault) {
      Log.warn(
          "ledger upgrade",
          () ->
              "The ledger %s cannot tell signed-in users apart until it is upgraded, which failed: %s. Its owner can run: %s;"
                  .formatted(
                      location,
                      reason(fault),
                      Dialect.POSTGRESQL.translate(String.join("; ", missing))));
      return false;
    }
  }

  private static boolean changeSchema(Session session, Database.Work<Boolean> change)
      throws SQLException {
    return session.inTransaction(
        alone -> {
          alone.execute("SELECT pg_advisory_xact_lock(" + CREATION_LOCK + ")");
          // Every write of the fleet queues behind a change that waits for a backup or a report.
          alone.execute("SET LOCAL lock_timeout = '250ms'");
          return change.on(alone);
        });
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

  private static String reason(SQLException fault) {
    String state = Objects.requireNonNullElse(fault.getSQLState(), "");
    String said = String.valueOf(fault.getMessage()).lines().findFirst().orElse("").strip();
    String reason =
        state.equals("57014") ? "it stayed locked or busy for too long (" + said + ")" : said;
    return reason.replaceFirst("\\.$", "");
  }

  LedgerException unavailable(String reason, boolean mayHaveBeenStored) {
    return LedgerException.unavailable(location, reason, mayHaveBeenStored);
  }

  /** Loading the driver registers it, and the application is not to meet it. */
  private static final class PrivateDriver {
    static final Driver INSTANCE = new Driver();

    static {
      try {
        Driver.deregister();
      } catch (SQLException | RuntimeException stillRegistered) {
        // DriverManager hides it from other class loaders all the same.
      }
    }
  }
}
