package dev.holdfire.agent.ledger.sql;

import dev.holdfire.agent.ledger.Clock;
import dev.holdfire.agent.ledger.Doubts;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Counts the calls in doubt in the background, so that no scrape of metrics waits for the store.
 */
final class Census {
  private static final String COUNT =
      "SELECT tool, count(*), {now} - min(ended_at)"
          + SqlLedger.UNSETTLED
          + " AND owner IS NULL GROUP BY tool";

  private final Database database;
  private final Clock clock;
  private volatile List<Count> counts = List.of();

  /** The time is on this process's clock, so the age goes on growing during an outage. */
  private record Count(String tool, long calls, long oldestSince) {}

  Census(Database database, Clock clock) {
    this.database = database;
    this.clock = clock;
  }

  void take() {
    counts = database.read(session -> session.query(COUNT, new Values(), this::count));
  }

  Map<String, Doubts> byTool() {
    List<Count> latest = counts;
    long now = clock.now();
    Map<String, Doubts> byTool = new HashMap<>();
    for (Count count : latest) {
      byTool.put(count.tool, new Doubts(count.calls, Duration.ofNanos(now - count.oldestSince)));
    }
    return byTool;
  }

  private Count count(ResultSet row) throws SQLException {
    long age = Rows.nanos(Math.max(0, row.getLong(3)));
    return new Count(row.getString(1), row.getLong(2), clock.now() - age);
  }
}
