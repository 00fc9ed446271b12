package dev.holdfire.agent.ledger.sql;

import dev.holdfire.agent.identity.Digest;
import dev.holdfire.agent.ledger.Expiries;
import dev.holdfire.agent.log.Log;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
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
  private static final String RETURNING = " RETURNING id, tool, outcome, host, attempts";
  private static final Expiry ONE_CALL = new Expiry("call_key = ? AND expires_at <= {now}");
  private static final Expiry ONE_DOUBT =
      new Expiry("id = ? AND expires_at <= {now} AND " + Schema.UNSETTLED);
  private static final Expiry OLDEST =
      new Expiry(
          "call_key IN (SELECT call_key FROM holdfire_calls"
              + " WHERE expires_at <= {now} ORDER BY expires_at LIMIT ? {skip locked})");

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
  private final Duration keepExpired;
  private final AtomicInteger claims = new AtomicInteger();

  /** The statements that take the rows of one condition from holdfire_calls. */
  private record Expiry(String copy, String dropCopied, String drop) {
    private static final String DROP = "DELETE FROM holdfire_calls WHERE ";

    Expiry(String condition) {
      this(
          History.copyExpired(condition),
          DROP + condition + " AND " + History.HAS_ANY_DOUBT + RETURNING,
          DROP + condition + RETURNING);
    }
  }

  record Swept(String id, String tool, String outcome, String host, long attempts) {
    static Swept of(ResultSet row) throws SQLException {
      return new Swept(
          row.getString(1), row.getString(2), row.getString(3), row.getString(4), row.getLong(5));
    }
  }

  Sweeper(Database database, Lease lease, String crashed, Duration keepExpired) {
    this.keepExpired = keepExpired;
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
      List<Swept> dropped = drop(OLDEST, new Values().number(size));
      expired(dropped);
      if (dropped.size() < size && dropOldHistory(size) < size) {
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
    expired(drop(ONE_CALL, new Values().digest(call)));
  }

  /** Takes away a doubt whose hold has ended, within the transaction of a verdict on it. */
  List<Swept> dropExpired(Session session, UUID id) throws SQLException {
    return drop(session, ONE_DOUBT, new Values().text(id.toString()));
  }

  private List<Swept> drop(Expiry rows, Values values) {
    return database.transact(session -> drop(session, rows, values));
  }

  private List<Swept> drop(Session session, Expiry rows, Values values) throws SQLException {
    if (database.layout() == Layout.FIRST) {
      return session.query(rows.drop, values, Swept::of);
    }
    session.update(rows.copy, values);
    return session.query(rows.dropCopied, values, Swept::of);
  }

  private int dropOldHistory(long atMost) {
    Values values = new Values().number(keepExpired.toMillis()).number(atMost);
    return database.layout() == Layout.FIRST
        ? 0
        : database.write(session -> session.update(History.DROP_OLD, values));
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
