package dev.holdfire.agent.ledger.sql;

import java.util.List;
import java.util.stream.Collectors;

/**
 * The statements of holdfire_history, which keeps a doubt once it has expired or has a verdict. A
 * doubt is copied in the transaction that takes it from holdfire_calls.
 */
final class History {
  /** What both tables say of a doubt under the same names, apart from the {@link #ADDED} ones. */
  static final String COPIED =
      "tool, attempts, started_at, host, pid, trace_id, error_class, items, nested, arguments";

  static final List<String> ADDED =
      List.of(
          "reason",
          "lost_request",
          "scope",
          "user_name",
          "conversation",
          "app_trace_id",
          "caller_invocation",
          "shown",
          "enclosing");

  /** The condition under which a row of holdfire_calls may be deleted. */
  static final String HAS_ANY_DOUBT =
      "(NOT "
          + Schema.UNSETTLED
          + " OR EXISTS (SELECT 1 FROM holdfire_history h"
          + " WHERE h.id = holdfire_calls.id AND h.fence = holdfire_calls.fence))";

  static final String DROP_OLD =
      "DELETE FROM holdfire_history WHERE id IN (SELECT id FROM holdfire_history"
          + " WHERE closed_at <= {now} - ? LIMIT ? {skip locked})";

  static final String CALL_OF = "SELECT call_key FROM holdfire_history WHERE id = ?";

  /** Takes the new state, the id and the state that was seen. */
  static final String SETTLE =
      "UPDATE holdfire_history SET state = ?, closed_at = {greatest}(closed_at, {now})"
          + " WHERE id = ? AND state = ? RETURNING tool, attempts";

  /** Takes the new state and the id. */
  static final String AMEND = "UPDATE holdfire_history SET state = ? WHERE id = ?";

  private static final String HOLD_ENDED =
      "CASE WHEN expires_at <= {now} THEN expires_at ELSE {now} END";

  private History() {}

  /** Copies the doubts that meet a condition, as expired. */
  static String copyExpired(String condition) {
    return copy("'expired', NULL, " + HOLD_ENDED + ", " + HOLD_ENDED, condition);
  }

  /** Copies a doubt that is given a verdict, and takes the new state first. */
  static String copyResolved(String condition) {
    return copy("?, call_key, {greatest}({now}, coalesce(expires_at, 0)), expires_at", condition);
  }

  private static String copy(String closing, String condition) {
    String same = "fence, crashed, ended_at, " + COPIED;
    String columns =
        "state, call_key, closed_at, expires_at, " + same + ", " + String.join(", ", ADDED);
    String added = ADDED.stream().map(Layout.CURRENT::read).collect(Collectors.joining(", "));
    return """
        INSERT INTO holdfire_history (id, %1$s) SELECT id, %2$s, %3$s, %4$s FROM holdfire_calls
        WHERE %5$s AND %6$s {for update} ON CONFLICT (id) DO UPDATE SET (%1$s) = (excluded.%7$s)"""
        .formatted(
            columns,
            closing,
            same,
            added,
            Schema.UNSETTLED,
            condition,
            columns.replace(", ", ", excluded."));
  }
}
