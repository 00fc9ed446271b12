package dev.holdfire.agent.ledger.sql;

import dev.holdfire.agent.identity.Digest;
import dev.holdfire.agent.ledger.Expiries;
import dev.holdfire.agent.log.Log;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;

/** Does to rows what time has done: ends the calls of crashed processes, and drops old records. */
final class Sweeper {
  /** Small, because callers wait behind it for SQLite's one writer. */
  private static final int BATCH = 200;

  private static final Duration RESOLUTIONS_KEPT = Duration.ofDays(90);
  private static final Duration OWNERS_KEPT = Duration.ofDays(1);
  private static final String RETURNING = " RETURNING id, tool, outcome, host";
  private static final String DROP_ONE =
      "DELETE FROM holdfire_calls WHERE call_key = ? AND expires_at <= {now}" + RETURNING;
  private static final String DROP_BATCH =
      "DELETE FROM holdfire_calls WHERE call_key IN (SELECT call_key FROM holdfire_calls"
          + " WHERE expires_at <= {now} ORDER BY expires_at LIMIT "
          + BATCH
          + " {skip locked})"
          + RETURNING;

  final Expiries expiries = new Expiries();

  private final Database database;
  private final String endCrashed;

  private record Swept(String id, String tool, String outcome, String host) {
    static Swept of(ResultSet row) throws SQLException {
      return new Swept(row.getString(1), row.getString(2), row.getString(3), row.getString(4));
    }
  }

  /** The fence stays, so that an owner that was only paused may yet say what happened. */
  Sweeper(Database database, String crashed) {
    this.database = database;
    this.endCrashed =
        "UPDATE holdfire_calls SET owner = NULL, crashed = 1, outcome = 'unknown',"
            + " ended_at = {now}, expires_at = {now} + doubt_window WHERE "
            + Schema.UNSETTLED
            + " AND "
            + crashed;
  }

  void endCrashed() {
    crashed(sweep(endCrashed + RETURNING, new Values()));
  }

  void endCrashed(Digest call) {
    crashed(sweep(endCrashed + " AND call_key = ?" + RETURNING, new Values().digest(call)));
  }

  void dropExpired() {
    List<Swept> dropped;
    do {
      dropped = sweep(DROP_BATCH, new Values());
      expired(dropped);
    } while (dropped.size() == BATCH);
    dropOlder("DELETE FROM holdfire_owners WHERE lease_until < {now} - ?", OWNERS_KEPT);
    dropOlder("DELETE FROM holdfire_resolutions WHERE resolved_at < {now} - ?", RESOLUTIONS_KEPT);
  }

  void dropExpired(Digest call) {
    expired(sweep(DROP_ONE, new Values().digest(call)));
  }

  private void dropOlder(String statement, Duration age) {
    database.write(session -> session.update(statement, new Values().number(age.toMillis())));
  }

  private List<Swept> sweep(String statement, Values values) {
    return database.write(session -> session.query(statement, values, Swept::of));
  }

  private void expired(List<Swept> calls) {
    for (Swept call : calls) {
      if (call.outcome.equals("unknown") || call.outcome.equals("partial")) {
        expiries.add(call.tool, call.id);
      }
    }
  }

  private static void crashed(List<Swept> calls) {
    for (Swept call : calls) {
      Log.warn(
          "crashed " + call.tool,
          () ->
              "The process on %s that was running %s (invocation %s) has lost its lease: the outcome is UNKNOWN."
                  .formatted(call.host, call.tool, call.id));
    }
  }
}
