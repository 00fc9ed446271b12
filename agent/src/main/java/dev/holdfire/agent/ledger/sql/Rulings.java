package dev.holdfire.agent.ledger.sql;

import dev.holdfire.Outcome;
import dev.holdfire.agent.identity.Digest;
import dev.holdfire.agent.ledger.Entry;
import dev.holdfire.agent.ledger.Host;
import dev.holdfire.agent.ledger.Origin;
import dev.holdfire.agent.ledger.Records.State;
import dev.holdfire.agent.ledger.Verdict;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/** What a verdict writes besides its call's outcome. Each method is part of a transaction. */
final class Rulings {
  private static final String KEEP_DOUBT = History.copyResolved("call_key = ? AND fence = ?");

  private static final String SET_WINDOWS =
      "UPDATE holdfire_calls SET doubt_window = ?, settled_window = ?, replay_window = ?"
          + " WHERE call_key = ?";

  /** An invocation's verdicts are ordered by their times, so no two get the same. */
  private static final String RESOLUTION =
      """
      INSERT INTO holdfire_resolutions
        (id, tool, attempts, outcome, resolved_at, resolved_by, host, reason)
      VALUES (?, ?, ?, ?, {greatest}({now}, (SELECT coalesce(max(resolved_at), 0) + 1
        FROM holdfire_resolutions WHERE resolved_at >= {now} AND id = ?)), ?, ?, ?)""";

  private static final String SCAN_FOR_CALL =
      "SELECT call_key FROM holdfire_calls WHERE id = ? AND receipt = 0";

  private final Database database;
  private final Sweeper sweeper;

  private record Subject(String tool, long attempts) {}

  Rulings(Database database, Sweeper sweeper) {
    this.database = database;
    this.sweeper = sweeper;
  }

  /** Before the outcome overwrites it. Takes the call's key and fence. */
  void keepDoubt(Session session, Values fenced, Outcome outcome) throws SQLException {
    if (hasHistory()) {
      session.update(KEEP_DOUBT, new Values().text(Rows.name(outcome)).and(fenced));
    }
  }

  /** After the outcome is stored. */
  void onEntry(Session session, Digest call, Entry ended, Verdict verdict) throws SQLException {
    Origin.Windows windows = ended.origin().windows();
    session.update(
        SET_WINDOWS,
        new Values()
            .number(Rows.millis(windows.inDoubt()))
            .number(Rows.millis(windows.settled()))
            .number(Rows.millis(windows.replay()))
            .digest(call));
    if (hasHistory()) {
      session.update(
          History.AMEND, new Values().text(Rows.name(ended.outcome())).text(ended.id().toString()));
    }
    Subject subject = new Subject(ended.origin().tool(), ended.attempts());
    note(session, ended.id(), subject, ended.outcome(), verdict);
  }

  /** As {@link Ledger#endOnRecord}. A ledger without a history keeps only the verdict. */
  boolean onRecord(Session session, UUID id, State seen, Outcome outcome, Verdict verdict)
      throws SQLException {
    List<Subject> found =
        seen == State.EXPIRED
            ? sweeper.dropExpired(session, id).stream()
                .map(swept -> new Subject(swept.tool(), swept.attempts()))
                .toList()
            : List.of();
    if (hasHistory()) {
      Values values =
          new Values().text(Rows.name(outcome)).text(id.toString()).text(Rows.name(seen));
      found =
          session.query(
              History.SETTLE, values, row -> new Subject(row.getString(1), row.getLong(2)));
    }
    if (!found.isEmpty()) {
      note(session, id, found.get(0), outcome, verdict);
    }
    return !found.isEmpty();
  }

  /** A verdict that release 0.1.0 has stored is not in the history, and takes a scan. */
  List<byte[]> callOf(Session session, UUID id) throws SQLException {
    Values values = new Values().text(id.toString());
    List<Optional<byte[]>> kept =
        hasHistory()
            ? session.query(History.CALL_OF, values, row -> Optional.ofNullable(row.getBytes(1)))
            : List.of();
    return kept.isEmpty()
        ? session.query(SCAN_FOR_CALL, values, row -> row.getBytes(1))
        : kept.get(0).stream().toList();
  }

  private static void note(
      Session session, UUID id, Subject subject, Outcome outcome, Verdict verdict)
      throws SQLException {
    session.update(
        RESOLUTION,
        new Values()
            .text(id.toString())
            .text(subject.tool)
            .number(subject.attempts)
            .text(Rows.name(outcome))
            .text(id.toString())
            .text(verdict.by())
            .text(Host.NAME)
            .text(verdict.reason()));
  }

  private boolean hasHistory() {
    return database.layout() == Layout.CURRENT;
  }
}
