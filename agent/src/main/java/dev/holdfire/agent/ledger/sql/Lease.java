package dev.holdfire.agent.ledger.sql;

import dev.holdfire.agent.ledger.Clock;
import dev.holdfire.agent.ledger.Host;
import dev.holdfire.agent.ledger.LedgerException;
import dev.holdfire.agent.ledger.sql.Database.Work;
import dev.holdfire.agent.log.Log;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * This process's proof of life, and its right to take others for crashed. It has that right only
 * after a whole lease period in which it could itself reach the store, since others could not renew
 * either while the store was away.
 */
final class Lease {
  /** For the command line, which has no lease to tell it of an outage. */
  static final String NO_RECENT_OUTAGE =
      "NOT EXISTS (SELECT 1 FROM holdfire_owners other WHERE other.judges_from > {now})";

  static final Duration OWNERS_KEPT = Duration.ofDays(1);

  private static final int RENEWALS_PER_PERIOD = 6;

  /** A renewal also tells whether the store is well, which a long lease must not make rare. */
  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(5);

  /** Changes nothing, and waits for the same table lock as a claim. */
  private static final String PROBE = "DELETE FROM holdfire_calls WHERE 1 = 0";

  private static final Duration RETRY = Duration.ofMillis(500);

  /**
   * A newcomer waits as long as the others. A late renewal means an outage, as a failed one does.
   */
  private static final String RENEW =
      """
      INSERT INTO holdfire_owners (id, host, pid, lease_until, judges_from)
      VALUES (?, ?, ?, {now} + ?, CASE WHEN ? = 1 THEN {now} + ?
        ELSE (SELECT coalesce(max(judges_from), 0) FROM holdfire_owners) END)
      ON CONFLICT (id) DO UPDATE SET lease_until = excluded.lease_until,
        judges_from = CASE WHEN ? = 1 OR holdfire_owners.lease_until < {now} + ?
          THEN excluded.lease_until ELSE holdfire_owners.judges_from END""";

  final long owner = ThreadLocalRandom.current().nextLong();

  private final Database database;
  private final Clock clock;
  private final Duration period;
  private volatile @Nullable Renewal last;
  private volatile boolean hasFailed;
  private volatile boolean isGivenUp;

  /** When this process first reached the store, by its own clock. */
  private volatile long heldSince = Clock.NEVER;

  /** By two clocks: the monotonic one stands still while a host is suspended. */
  private record Renewal(long at, long wallMillis, int timesLost) {}

  Lease(Database database, Clock clock, Duration period) {
    this.database = database;
    this.clock = clock;
    this.period = period;
  }

  /** The condition on a row of holdfire_calls. A server that has just started was away before. */
  String lapsed() {
    return "(owner IS NOT NULL AND {started} + "
        + period.toMillis()
        + " < {now} AND NOT EXISTS (SELECT 1 FROM holdfire_owners o"
        + " WHERE o.id = holdfire_calls.owner AND o.lease_until > {now}))";
  }

  /** In SQL, because a statement may run long after it was decided on. */
  String mayJudge() {
    return "EXISTS (SELECT 1 FROM holdfire_owners me WHERE me.id = "
        + owner
        + " AND me.judges_from <= {now} AND me.lease_until > {now} + "
        + period.toMillis() / 2
        + ")";
  }

  /**
   * When the lease of a row's owner lapsed. A lease that this process saw run out during an outage
   * lapsed only after it.
   *
   * <p>Release 0.1.0 deletes an owner a day after its lease, so a missing one is at least that old.
   *
   * @param witnessedFor SQL for the value of {@link #witnessedFor}
   */
  String lapsedAt(String witnessedFor) {
    return """
        {greatest}(started_at, coalesce((
          SELECT CASE WHEN o.lease_until < {now} - %s THEN o.lease_until
            ELSE {greatest}(o.lease_until, coalesce(me.judges_from, 0)) END
          FROM holdfire_owners o LEFT JOIN holdfire_owners me ON me.id = %d
          WHERE o.id = holdfire_calls.owner), {now} - %d))"""
        .formatted(witnessedFor, owner, OWNERS_KEPT.toMillis());
  }

  /** For how many milliseconds this process has known the store. */
  long witnessedFor() {
    long since = heldSince;
    return since == Clock.NEVER ? 0 : TimeUnit.NANOSECONDS.toMillis(clock.now() - since);
  }

  Duration betweenRenewals() {
    return Collections.min(List.of(period.dividedBy(RENEWALS_PER_PERIOD), LONGEST_PAUSE));
  }

  /** Part of each claim: a store that has taken the place of a lost one lacks this lease. */
  void carryOver(Session session) throws SQLException {
    Renewal renewal = last;
    if (renewal != null && renewal.timesLost != database.timesLost()) {
      renew(session);
    }
  }

  /** Ends renewals for good. False if this process never had a lease. */
  boolean giveUp() {
    isGivenUp = true;
    return last != null;
  }

  boolean isGivenUp() {
    return isGivenUp;
  }

  /** Lets the others know at once that this process is gone. */
  int end(Session session) throws SQLException {
    return session.update(
        "UPDATE holdfire_owners SET lease_until = {now} WHERE id = ?", new Values().number(owner));
  }

  /** Makes sure that a claim made now is not taken for a crashed process's. */
  void require() {
    if (!isHeld()) {
      renewOn(database::write);
    }
  }

  /** Returns how long to wait before the next time. */
  Duration keep() {
    Duration usual = betweenRenewals();
    try {
      renewOn(database::writeAside);
      return usual;
    } catch (LedgerException logged) {
      return RETRY.compareTo(usual) < 0 ? RETRY : usual;
    }
  }

  /** Whether the latest renewal failed. */
  boolean hasFailed() {
    return hasFailed;
  }

  boolean isHeld() {
    Renewal renewal = last;
    return renewal != null
        && !hasFailed
        && clock.now() - renewal.at < period.toNanos() / 2
        && System.currentTimeMillis() - renewal.wallMillis < period.toMillis() / 2;
  }

  private void renewOn(Function<Work<Renewal>, Renewal> connection) {
    try {
      Renewal renewal = connection.apply(this::renew);
      heldSince = Math.min(heldSince, renewal.at);
      last = renewal;
      if (hasFailed) {
        hasFailed = false;
        Log.info("ledger back", () -> "The ledger is available again.");
      }
    } catch (LedgerException fault) {
      boolean isNews = !hasFailed;
      hasFailed = true;
      if (isNews) {
        Log.warn("ledger away", () -> "Writes are refused for now: " + fault.getMessage() + ".");
      }
      // Whatever became of the renewal, the caller's own change has not been sent.
      throw new LedgerException(String.valueOf(fault.getMessage()));
    }
  }

  private Renewal renew(Session session) throws SQLException {
    // A newer release may have changed the schema since this one opened it.
    Schema.requireThisVersion(session);
    long millis = period.toMillis();
    Values values = new Values().number(owner).text(Host.NAME).number(Host.PID).number(millis);
    values.flag(hasFailed).number(millis).flag(hasFailed).number(millis / 2);
    Renewal renewal = new Renewal(clock.now(), System.currentTimeMillis(), database.timesLost());
    if (!isGivenUp) {
      session.update(RENEW, values);
    }
    session.update(PROBE, new Values());
    return renewal;
  }
}
