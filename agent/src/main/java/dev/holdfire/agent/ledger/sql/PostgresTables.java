package dev.holdfire.agent.ledger.sql;

import dev.holdfire.agent.config.LedgerLocation;
import dev.holdfire.agent.ledger.sql.Additions.Index;
import dev.holdfire.agent.ledger.sql.Additions.Missing;
import dev.holdfire.agent.ledger.sql.Database.Work;
import dev.holdfire.agent.log.Log;
import java.sql.SQLException;
import java.time.Duration;

/**
 * Creates the tables of a PostgreSQL ledger, and gives them their {@link Additions} while a fleet
 * uses them. A ledger that cannot be upgraded serves as it is, since refusing would be worse.
 */
final class PostgresTables {
  /** The advisory lock that creators take: "holdfire" in ASCII. */
  private static final long CREATION_LOCK = 0x686f6c6466697265L;

  /** Indexing a table of more bytes than this would keep writes waiting. */
  private static final long SMALL_TABLE = 16_000_000;

  private static final long BETWEEN_TRIES = Duration.ofMinutes(1).toNanos();
  private static final String SIZE = "SELECT pg_relation_size('holdfire_calls')";
  private static final String BUILDS =
      "SELECT count(*) FROM pg_stat_progress_create_index"
          + " WHERE datname = current_database() AND relid = to_regclass('holdfire_calls')";

  private final LedgerLocation location;
  private final boolean mayChange;
  private volatile Layout layout = Layout.CURRENT;
  private volatile long tryAgainAt = System.nanoTime();

  PostgresTables(LedgerLocation location, boolean mayChange) {
    this.location = location;
    this.mayChange = mayChange;
  }

  Layout layout() {
    return layout;
  }

  /** Makes the tables if there are none, and refuses any but this release's. */
  void create(Session session) throws SQLException {
    if (!Schema.exists(session, mayChange)) {
      change(session, Schema::createIfAbsent);
    }
  }

  /**
   * Adds what it can, and notes the layout. The session must not be used again.
   *
   * @param mayTakeLong whether to index a large table, which reads all of it
   */
  void upgrade(Session session, boolean mayTakeLong) throws SQLException {
    Missing missing = Additions.missingFrom(session);
    if (!missing.isEmpty() && mayChange && System.nanoTime() - tryAgainAt >= 0) {
      String role =
          session
              .query("SELECT quote_ident(current_user)", new Values(), row -> row.getString(1))
              .get(0);
      try {
        change(session, PostgresTables::addWhatIsQuick);
        if (mayTakeLong) {
          buildIndexes(session);
        }
        missing = Additions.missingFrom(session);
      } catch (SQLException fault) {
        tryAgainAt = System.nanoTime() + BETWEEN_TRIES;
        Log.warnOnce(
            "The ledger %s cannot tell signed-in users apart, say whose a call is or keep expired doubts until it is upgraded, which failed: %s."
                .formatted(location, PostgresServer.reason(fault)));
        Log.warnOnce("Its owner can run: " + script(missing, role));
      }
    }
    layout = missing.isEmpty() ? Layout.CURRENT : Layout.FIRST;
  }

  /** It is shortened, so that it fits on one line of the log. */
  private static String script(Missing missing, String role) {
    String statements =
        String.join("; ", missing.statements())
            .replace("; ALTER TABLE holdfire_calls ", ", ")
            .replaceAll("\\s+", " ");
    return Dialect.POSTGRESQL.translate(statements)
        + "; GRANT SELECT, INSERT, UPDATE, DELETE ON holdfire_history, holdfire_tools TO "
        + role
        + ";";
  }

  private static boolean addWhatIsQuick(Session session) throws SQLException {
    Missing missing = Additions.missingFrom(session);
    boolean isSmall = session.number(SIZE) < SMALL_TABLE && !hasHalfBuiltIndex(session);
    for (String statement : isSmall ? missing.statements() : missing.quick()) {
      session.execute(statement);
    }
    return true;
  }

  private static boolean hasHalfBuiltIndex(Session session) throws SQLException {
    return session.number(
            "SELECT count(*) FROM pg_index WHERE indrelid = to_regclass('holdfire_calls') AND NOT indisvalid")
        > 0;
  }

  private static void buildIndexes(Session session) throws SQLException {
    if (session.number(BUILDS) > 0) {
      return;
    }
    session.connection().setNetworkTimeout(Runnable::run, 0);
    if (!PostgresSettings.isShared(session.connection())) {
      session.execute("SET statement_timeout = 0");
    }
    for (Index index : Additions.missingFrom(session).indexes()) {
      // A build that broke off has left an index that is never used.
      session.execute("DROP INDEX CONCURRENTLY IF EXISTS " + index.name());
      session.execute(index.create("CONCURRENTLY "));
    }
  }

  private static void change(Session session, Work<Boolean> change) throws SQLException {
    Work<Boolean> alone =
        inside -> {
          inside.execute("SELECT pg_advisory_xact_lock(" + CREATION_LOCK + ")");
          // Every write of the fleet queues behind a change that waits for a backup or a report.
          inside.execute("SET LOCAL lock_timeout = '250ms'");
          return change.on(inside);
        };
    PostgresSettings.run(session, prepared -> prepared.inTransaction(alone));
  }
}
