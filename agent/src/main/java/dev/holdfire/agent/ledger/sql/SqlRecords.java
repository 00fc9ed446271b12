package dev.holdfire.agent.ledger.sql;

import dev.holdfire.agent.ledger.Records;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The records of a SQL ledger. */
final class SqlRecords implements Records {
  private final Database database;
  private final String state;
  private final String select;

  SqlRecords(Database database, String crashed, String lapsedAt) {
    this.database = database;
    this.state =
        "CASE WHEN owner IS NULL THEN outcome WHEN "
            + crashed
            + " THEN 'unknown' ELSE 'running' END";
    // A crash that no process has noticed yet is shown as it will be recorded.
    String ended =
        "CASE WHEN owner IS NULL THEN ended_at WHEN %s THEN %s END".formatted(crashed, lapsedAt);
    String expires =
        "CASE WHEN owner IS NULL THEN expires_at ELSE " + ended + " + doubt_window END";
    this.select =
        """
        SELECT id, tool, owner, crashed, attempts, started_at, host, pid, error_class, trace_id,
          items, nested, arguments, result_digest, {now} AS now, %1$s AS state, %2$s AS ended_at,
          %3$s AS expires_at FROM holdfire_calls WHERE coalesce(%3$s > {now}, TRUE)"""
            .formatted(state, ended, expires);
  }

  @Override
  public List<Call> list(Filter filter) {
    StringBuilder sql = new StringBuilder(select).append(" AND receipt = 0");
    Values values = new Values();
    if (State.IN_DOUBT.containsAll(filter.states())) {
      sql.append(" AND ").append(Schema.UNSETTLED);
    }
    sql.append(" AND ").append(state).append(" IN (");
    sql.append(String.join(", ", Collections.nCopies(filter.states().size(), "?"))).append(')');
    EnumSet.copyOf(filter.states()).forEach(wanted -> values.text(Rows.name(wanted)));
    if (filter.tool() != null) {
      sql.append(" AND tool = ?");
      values.text(filter.tool());
    }
    if (filter.host() != null) {
      sql.append(" AND host = ?");
      values.text(filter.host());
    }
    if (filter.olderThan() != null) {
      sql.append(" AND started_at <= {now} - ?");
      values.number(filter.olderThan().toMillis());
    }
    if (filter.newerThan() != null) {
      sql.append(" AND started_at >= {now} - ?");
      values.number(filter.newerThan().toMillis());
    }
    return calls(sql + " ORDER BY started_at, id LIMIT ?", values.number(filter.limit()));
  }

  /** Only unsettled calls have an index on their id, so a settled one takes a scan. */
  @Override
  public @Nullable Call find(UUID id) {
    Values values = new Values().text(id.toString());
    List<Call> found = calls(select + " AND id = ? AND " + Schema.UNSETTLED, values);
    if (found.isEmpty()) {
      found = calls(select + " AND id = ? ORDER BY receipt LIMIT 1", values);
    }
    return found.isEmpty() ? null : found.get(0);
  }

  @Override
  public List<Resolution> resolutions(UUID id) {
    String sql = "SELECT * FROM holdfire_resolutions WHERE id = ? ORDER BY resolved_at, attempts";
    Values values = new Values().text(id.toString());
    return database.read(session -> session.query(sql, values, SqlRecords::resolution));
  }

  private List<Call> calls(String sql, Values values) {
    return database.read(session -> session.query(sql, values, SqlRecords::call));
  }

  private static Call call(ResultSet row) throws SQLException {
    try {
      State state = State.valueOf(row.getString("state").toUpperCase(Locale.ROOT));
      boolean hasOwner = Rows.number(row, "owner") != null;
      long startedAt = row.getLong("started_at");
      return new Call(
          row.getString("id"),
          row.getString("tool"),
          state,
          row.getInt("crashed") != 0 || (hasOwner && state != State.RUNNING),
          row.getLong("attempts"),
          Duration.ofMillis(Math.max(0, row.getLong("now") - startedAt)),
          Instant.ofEpochMilli(startedAt),
          time(row, "ended_at"),
          time(row, "expires_at"),
          row.getString("host"),
          row.getLong("pid"),
          row.getString("error_class"),
          row.getString("trace_id"),
          JsonColumns.items(row.getString("items")),
          JsonColumns.ids(row.getString("nested")),
          row.getString("arguments"),
          row.getBytes("result_digest") != null);
    } catch (RuntimeException unreadable) {
      throw Rows.damaged(row);
    }
  }

  private static Resolution resolution(ResultSet row) throws SQLException {
    return new Resolution(
        row.getString("tool"),
        row.getLong("attempts"),
        Rows.outcome(row.getString("outcome")),
        Instant.ofEpochMilli(row.getLong("resolved_at")),
        row.getString("resolved_by"),
        row.getString("host"),
        row.getString("reason"));
  }

  private static @Nullable Instant time(ResultSet row, String column) throws SQLException {
    Long millis = Rows.number(row, column);
    return millis == null ? null : Instant.ofEpochMilli(millis);
  }
}
