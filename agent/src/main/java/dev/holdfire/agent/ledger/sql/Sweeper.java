package dev.holdfire.agent.ledger.sql;

import dev.holdfire.agent.identity.Digest;
import dev.holdfire.agent.ledger.Expiries;
import dev.holdfire.agent.log.Log;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/** Does to rows what time has done: ends the calls of crashed processes, and drops old records. */
final class Sweeper {
  /** Small, because callers wait behind it for SQLite's one writer. */
  private static final int BATCH = 100;

  private static final int LARGEST_BATCH = 2_000;

  /** The sweep rests this many times as long as it worked, which leaves the rest to callers. */
  private static final int REST = 3;

  private static final Duration RESOLUTIONS_KEPT = Duration.ofDays(90);
  private static final String RETURNING = " RETURNING id, tool, outcome, host";
  private static final String DROP_ONE =
      "DELETE FROM holdfire_calls WHERE call_key = ? AND expires_at <= {now}" + RETURNING;
  private static final String DROP_BATCH =
      "DELETE FROM holdfire_calls WHERE call_key IN (SELECT call_key FROM holdfire_calls"
          + " WHERE expires_at <= {now} ORDER BY expires_at LIMIT ? {skip locked})"
          + RETURNING;

  /** The fence stays, so that an owner that was only paused may yet say what happened. */
  private static final String END =
      "UPDATE holdfire_calls SET owner = NULL, crashed = 1, outcome = 'unknown',"
          + " ended_at = %1$s, expires_at = %1$s + doubt_window WHERE "
          + Schema.UNSETTLED
          + " AND %2$s";

  private static final String DROP_OWNERS =
      "DELETE FROM holdfire_owners WHERE lease_until < {now} - ? AND NOT EXISTS (SELECT 1 FROM"
          + " holdfire_calls WHERE owner = holdfire_owners.id AND "
          + Schema.UNSETTLED
          + ")";

  final Expiries expiries = new Expiries();

  private final Database database;
  private final Lease lease;
  private final String endCrashed;
  private final AtomicInteger claims = new AtomicInteger();

  private record Swept(String id, String tool, String outcome, String host) {
    static Swept of(ResultSet row) throws SQLException {
      return new Swept(row.getString(1), row.getString(2), row.getString(3), row.getString(4));
    }
  }

  Sweeper(Database database, Lease lease, String crashed) {
    this.database = database;
    this.lease = lease;
    this.endCrashed = END.formatted(lease.lapsedAt("?"), crashed);
  }

  void countClaim() {
    claims.incrementAndGet();
  }

  void endCrashed() {
    crashed(sweep(endCrashed + RETURNING, witness()));
  }

  void endCrashed(Digest call) {
    crashed(sweep(endCrashed + " AND call_key = ?" + RETURNING, witness().digest(call)));
  }

  /** Ends the calls that this process is running, and its lease, as it exits. */
  void endOwn() {
    String end = END.formatted("{now}", "owner = ?") + RETURNING;
    List<Swept> ended =
        database.transact(
            session -> {
              lease.end(session);
              return session.query(end, new Values().number(lease.owner), Swept::of);
            });
    for (Swept call : ended) {
      Log.warn(
          "exited " + call.tool,
          () ->
              "This process exits while %s (invocation %s) is running: the outcome is UNKNOWN."
                  .formatted(call.tool, call.id));
    }
  }

  /**
   * False if the time ran out first.
   *
   * @param isPolite whether to rest between batches
   */
  boolean dropExpired(Duration time, boolean isPolite) {
    long deadline = System.nanoTime() + time.toNanos();
    for (long start = System.nanoTime(); start - deadline < 0; start = System.nanoTime()) {
      // More than this process has added meanwhile, so that the sweep gains on any load.
      long size = Math.min(LARGEST_BATCH, BATCH + 2L * claims.getAndSet(0));
      List<Swept> dropped = sweep(DROP_BATCH, new Values().number(size));
      expired(dropped);
      if (dropped.size() < size) {
        dropOlder(DROP_OWNERS, Lease.OWNERS_KEPT);
        dropOlder(
            "DELETE FROM holdfire_resolutions WHERE resolved_at < {now} - ?", RESOLUTIONS_KEPT);
        return true;
      }
      if (isPolite) {
        LockSupport.parkNanos(REST * (System.nanoTime() - start));
      }
    }
    return false;
  }

  void dropExpired(Digest call) {
    expired(sweep(DROP_ONE, new Values().digest(call)));
  }

  /** {@link #END} names the time of the lapse twice. */
  private Values witness() {
    long millis = lease.witnessedFor();
    return new Values().number(millis).number(millis);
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
