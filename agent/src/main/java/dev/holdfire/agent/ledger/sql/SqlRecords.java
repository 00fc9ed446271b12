package dev.holdfire.agent.ledger.sql;

import dev.holdfire.agent.ledger.Particulars;
import dev.holdfire.agent.ledger.Records;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.EnumMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The records of a SQL ledger: its calls, and the doubts that have gone into its history. */
final class SqlRecords implements Records {
  private static final Set<State> WITHOUT_VERDICT =
      Set.of(State.RUNNING, State.UNKNOWN, State.PARTIAL, State.EXPIRED);

  private static final String PAST =
      """
      SELECT id, state, crashed, ended_at, expires_at, 0 AS has_result, 0 AS has_key,
        NULL AS identified_by, {now} AS now, %s, %s FROM holdfire_history WHERE TRUE"""
          .formatted(History.COPIED, String.join(", ", History.ADDED));

  private static final String HAS_NO_ENTRY =
      " AND NOT EXISTS (SELECT 1 FROM holdfire_calls c WHERE c.call_key = holdfire_history.call_key"
          + " AND c.id = holdfire_history.id AND (coalesce(c.expires_at > {now}, TRUE) OR c."
          + Schema.UNSETTLED
          + "))";

  private static final String ONLY_UNSETTLED = " AND " + Schema.UNSETTLED;

  private final Database database;
  private final Map<Layout, String> current = new EnumMap<>(Layout.class);

  /** A crash or an expiry that no process has noticed yet is shown as it will be recorded. */
  SqlRecords(Database database, String crashed, String lapsedAt) {
    this.database = database;
    String ended =
        "CASE WHEN owner IS NULL THEN ended_at WHEN %s THEN %s END".formatted(crashed, lapsedAt);
    String expires =
        "CASE WHEN owner IS NULL THEN expires_at ELSE " + ended + " + doubt_window END";
    for (Layout layout : Layout.values()) {
      String added =
          History.ADDED.stream()
              .map(column -> layout.read(column) + " AS " + column)
              .collect(Collectors.joining(", "));
      current.put(
          layout,
          """
          SELECT id, CASE WHEN %1$s AND %2$s <= {now} THEN 'expired' WHEN owner IS NULL THEN outcome
              WHEN %3$s THEN 'unknown' ELSE 'running' END AS state,
            CASE WHEN %3$s THEN 1 ELSE crashed END AS crashed, %4$s AS ended_at, %2$s AS expires_at,
            CASE WHEN result_digest IS NULL THEN 0 ELSE 1 END AS has_result,
            CASE WHEN bound_arguments IS NULL THEN 0 ELSE 1 END AS has_key,
            %5$s AS identified_by, {now} AS now, %6$s, %7$s
          FROM holdfire_calls WHERE (%1$s OR coalesce(expires_at > {now}, TRUE))"""
              .formatted(
                  Schema.UNSETTLED,
                  expires,
                  crashed,
                  ended,
                  layout.read("identified_by"),
                  History.COPIED,
                  added));
    }
  }

  @Override
  public void list(Filter filter, Consumer<Call> each) {
    AtomicBoolean hasBegun = new AtomicBoolean();
    database.scan(
        session -> {
          if (hasBegun.get()) {
            throw new Schema.Unusable("the connection broke while the calls were listed");
          }
          Values values = new Values();
          String query = select("*", filter, values) + " ORDER BY started_at, id LIMIT ?";
          DeclaredTools tools = tools(session);
          session.stream(
              query,
              values.number(filter.limit()),
              row -> call(row, tools),
              each.andThen(call -> hasBegun.set(true)));
          return true;
        });
  }

  @Override
  public long countExpired() {
    Filter expired = new Filter(Set.of(State.EXPIRED), Map.of(), null, null, 1);
    return database.scan(
        session -> {
          Values values = new Values();
          String query = select("count(*)", expired, values);
          return session.query(query, values, row -> row.getLong(1)).get(0);
        });
  }

  /** Only doubts, present or past, have an index on their id, so any other call takes a scan. */
  @Override
  public @Nullable Call find(UUID id) {
    Call doubt = database.read(session -> doubt(session, id)).orElse(null);
    if (doubt == null) {
      return database
          .scan(session -> first(session, current() + " AND id = ? ORDER BY receipt LIMIT 1", id))
          .orElse(null);
    }
    return doubt.crashed() ? doubt.around(database.read(session -> inside(session, doubt))) : doubt;
  }

  @Override
  public List<Resolution> resolutions(UUID id) {
    String sql = "SELECT * FROM holdfire_resolutions WHERE id = ? ORDER BY resolved_at, attempts";
    Values values = new Values().text(id.toString());
    return database.read(session -> session.query(sql, values, SqlRecords::resolution));
  }

  private Optional<Call> doubt(Session session, UUID id) throws SQLException {
    Optional<Call> held = first(session, current() + " AND id = ?" + ONLY_UNSETTLED, id);
    if (held.isPresent() || !hasHistory()) {
      return held;
    }
    Optional<Call> past = first(session, PAST + " AND id = ?", id);
    if (past.isEmpty()) {
      return past;
    }
    String sameEntry =
        " AND (call_key, id) = (SELECT call_key, id FROM holdfire_history WHERE id = ?)";
    return first(session, current() + sameEntry, id).map(past.get()::settledAs).or(() -> past);
  }

  /** A crashed call could not list the writes inside it, but each of them has named it. */
  private List<UUID> inside(Session session, Call crashed) throws SQLException {
    Set<UUID> nested = new LinkedHashSet<>(crashed.nested());
    if (hasHistory()) {
      String namesIt = " pid = ? AND started_at >= ? AND enclosing LIKE ?";
      String query =
          "SELECT id FROM holdfire_calls WHERE %s AND %s AND%s UNION SELECT id FROM holdfire_history WHERE%3$s ORDER BY 1"
              .formatted(Schema.UNSETTLED, Additions.ARE_FRESH, namesIt);
      Values once =
          new Values()
              .number(crashed.pid())
              .number(crashed.startedAt().toEpochMilli())
              .text("%" + crashed.id() + "%");
      nested.addAll(
          session.query(
              query, new Values().and(once).and(once), row -> UUID.fromString(row.getString(1))));
    }
    return List.copyOf(nested);
  }

  /** Adds the filter's values to those given. */
  private String select(String what, Filter filter, Values values) {
    StringBuilder sql = new StringBuilder("SELECT " + what + " FROM (");
    sql.append(current()).append(" AND receipt = 0");
    if (WITHOUT_VERDICT.containsAll(filter.states())) {
      sql.append(ONLY_UNSETTLED);
    }
    if (hasHistory() && !State.IN_DOUBT.containsAll(filter.states())) {
      sql.append(" UNION ALL ").append(PAST).append(HAS_NO_ENTRY);
    }
    sql.append(") calls WHERE state IN (");
    sql.append(String.join(", ", Collections.nCopies(filter.states().size(), "?"))).append(')');
    filter.states().forEach(wanted -> values.text(Rows.name(wanted)));
    filter
        .fields()
        .forEach(
            (field, wanted) -> {
              sql.append(" AND ").append(column(field)).append(" = ?");
              values.text(wanted);
            });
    if (filter.olderThan() != null) {
      sql.append(" AND started_at <= {now} - ?");
      values.number(filter.olderThan().toMillis());
    }
    if (filter.newerThan() != null) {
      sql.append(" AND started_at >= {now} - ?");
      values.number(filter.newerThan().toMillis());
    }
    return sql.toString();
  }

  private static String column(Field field) {
    return switch (field) {
      case TOOL -> "tool";
      case HOST -> "host";
      case SCOPE -> "scope";
      case USER -> "user_name";
      case TRACE -> "coalesce(trace_id, app_trace_id)";
    };
  }

  private String current() {
    return Objects.requireNonNull(current.get(database.layout()));
  }

  private boolean hasHistory() {
    return database.layout() == Layout.CURRENT;
  }

  private DeclaredTools tools(Session session) throws SQLException {
    return hasHistory() ? DeclaredTools.read(session) : DeclaredTools.NONE;
  }

  private Optional<Call> first(Session session, String query, UUID id) throws SQLException {
    DeclaredTools tools = tools(session);
    return session.query(query, new Values().text(id.toString()), row -> call(row, tools)).stream()
        .findFirst();
  }

  private static Call call(ResultSet row, DeclaredTools tools) throws SQLException {
    try {
      State state = State.valueOf(row.getString("state").toUpperCase(Locale.ROOT));
      boolean hasEnded = state != State.RUNNING;
      long startedAt = row.getLong("started_at");
      Particulars whose = Rows.particulars(row);
      String spansTrace = row.getString("trace_id");
      return new Call(
          row.getString("id"),
          row.getString("tool"),
          state,
          hasEnded ? Rows.reason(row) : null,
          row.getLong("attempts"),
          Duration.ofMillis(Math.max(0, row.getLong("now") - startedAt)),
          Instant.ofEpochMilli(startedAt),
          time(row, "ended_at"),
          time(row, "expires_at"),
          row.getString("host"),
          row.getLong("pid"),
          row.getString("error_class"),
          row.getString("lost_request"),
          spansTrace != null ? spansTrace : whose.traceId(),
          whose,
          JsonColumns.items(row.getString("items")),
          JsonColumns.ids(row.getString("nested")),
          row.getString("arguments"),
          row.getInt("has_result") != 0,
          State.IN_DOUBT.contains(state)
              ? tools.changesSince(whose.identifiedBy(), row.getInt("has_key") != 0)
              : List.of());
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
