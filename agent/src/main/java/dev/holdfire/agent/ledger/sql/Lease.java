package dev.holdfire.agent.ledger.sql;

import dev.holdfire.agent.ledger.Clock;
import dev.holdfire.agent.ledger.Host;
import dev.holdfire.agent.ledger.LedgerException;
import dev.holdfire.agent.ledger.sql.Database.Work;
import dev.holdfire.agent.log.Log;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * This process's proof of life, and its right to take others for crashed. It has that right only
 * after a whole lease period in which it could itself reach the store, since others could not renew
 * either while the store was away.
 */
final class Lease {
  static final Duration STANDARD = Duration.ofSeconds(30);

  /** For the command line, which has no lease to tell it of an outage. */
  static final String NO_RECENT_OUTAGE =
      "NOT EXISTS (SELECT 1 FROM holdfire_owners other WHERE other.judges_from > {now})";

  private static final int RENEWALS_PER_PERIOD = 6;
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

  /** By two clocks: the monotonic one stands still while a host is suspended. */
  private record Renewal(long at, long wallMillis) {}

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

  /** Makes sure that a claim made now is not taken for a crashed process's. */
  void require() {
    if (!isHeld()) {
      renewOn(database::write);
    }
  }

  /** Returns how long to wait before the next time. */
  Duration keep() {
    Duration usual = period.dividedBy(RENEWALS_PER_PERIOD);
    try {
      renewOn(database::writeAside);
      return usual;
    } catch (LedgerException logged) {
      return RETRY.compareTo(usual) < 0 ? RETRY : usual;
    }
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
      last = connection.apply(this::renew);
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
    Renewal renewal = new Renewal(clock.now(), System.currentTimeMillis());
    session.update(RENEW, values);
    return renewal;
  }
}
