package dev.holdfire.agent.ledger.sql;

import dev.holdfire.agent.ledger.Clock;
import dev.holdfire.agent.ledger.LedgerException;
import dev.holdfire.agent.ledger.sql.Database.Work;
import dev.holdfire.agent.log.Log;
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

  private static final int RENEWALS_PER_PERIOD = 6;
  private static final Duration RETRY = Duration.ofMillis(500);
  private static final String RENEW =
      """
      INSERT INTO holdfire_owners (id, host, pid, lease_until) VALUES (?, ?, ?, {now} + ?)
      ON CONFLICT (id) DO UPDATE SET lease_until = excluded.lease_until""";

  final long owner = ThreadLocalRandom.current().nextLong();

  private final Database database;
  private final Clock clock;
  private final Duration period;
  private volatile @Nullable Renewal last;
  private volatile boolean hasFailed;
  private volatile long judgeFrom;

  /** By two clocks: the monotonic one stands still while a host is suspended. */
  private record Renewal(long at, long wallMillis) {}

  Lease(Database database, Clock clock, Duration period) {
    this.database = database;
    this.clock = clock;
    this.period = period;
  }

  /** The condition on a row of holdfire_calls. A server that has just started was away before. */
  static String lapsed(Duration period) {
    return "(owner IS NOT NULL AND {started} + "
        + period.toMillis()
        + " < {now} AND NOT EXISTS (SELECT 1 FROM holdfire_owners o"
        + " WHERE o.id = holdfire_calls.owner AND o.lease_until > {now}))";
  }

  /** Makes sure that a claim made now is not taken for a crashed process's. */
  void require() {
    if (!isHeld()) {
      renew(database::write);
    }
  }

  boolean mayJudge() {
    require();
    return clock.now() >= judgeFrom;
  }

  /** Returns how long to wait before the next time. */
  Duration keep() {
    Duration usual = period.dividedBy(RENEWALS_PER_PERIOD);
    try {
      renew(database::writeAside);
      return usual;
    } catch (LedgerException logged) {
      return RETRY.compareTo(usual) < 0 ? RETRY : usual;
    }
  }

  private boolean isHeld() {
    Renewal renewal = last;
    return renewal != null && !hasFailed && isRecent(renewal);
  }

  private boolean isRecent(Renewal renewal) {
    return clock.now() - renewal.at < period.toNanos() / 2
        && System.currentTimeMillis() - renewal.wallMillis < period.toMillis() / 2;
  }

  private void renew(Function<Work<Renewal>, Renewal> connection) {
    try {
      renewed(
          connection.apply(
              session -> {
                // A newer release may have changed the schema since this one opened it.
                Schema.requireThisVersion(session);
                Values values = new Values().number(owner).text(Host.NAME).number(Host.PID);
                Renewal renewal = new Renewal(clock.now(), System.currentTimeMillis());
                session.update(RENEW, values.number(period.toMillis()));
                return renewal;
              }));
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

  private void renewed(Renewal renewal) {
    Renewal before = last;
    boolean wasAway = hasFailed;
    if (wasAway || (before != null && !isRecent(before))) {
      judgeFrom = clock.now() + period.toNanos();
    }
    last = renewal;
    hasFailed = false;
    if (wasAway) {
      Log.info("ledger back", () -> "The ledger is available again.");
    }
  }
}
