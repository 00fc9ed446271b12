package dev.holdfire.agent.ledger.sql;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.function.UnaryOperator;

/**
 * The columns of holdfire_calls that may be used, and the statements that name them all. A ledger
 * lacks the {@link Additions} until a process that may alter it has opened it.
 */
enum Layout {
  FIRST(false),
  CURRENT(true);

  /** What a query selects for {@link Rows#entry}. */
  final String selected;

  /** Takes the key, then {@link Rows#all}. It changes nothing if the key is taken. */
  final String add;

  /** Like {@link #add}, but overwrites. */
  final String put;

  /** Takes {@link Rows#all}, and needs a condition. */
  final String update;

  /** Takes {@link Rows#ended}, and needs a condition. */
  final String end;

  Layout(boolean hasAdditions) {
    List<String> added = Additions.callColumns();
    List<String> stored = hasAdditions ? added : List.of();
    String columns = Rows.ALL + each(stored, name -> name);
    String values = Rows.ALL_VALUES + each(stored, name -> "?");
    String insert =
        "INSERT INTO holdfire_calls (call_key, %s) VALUES (?, %s) ON CONFLICT (call_key) DO "
            .formatted(columns, values);
    selected = Rows.ALL + each(added, name -> read(name, hasAdditions) + " AS " + name);
    add = insert + "NOTHING";
    put =
        insert
            + "UPDATE SET (%s) = (excluded.%s)"
                .formatted(columns, columns.replace(", ", ", excluded."));
    update = "UPDATE holdfire_calls SET (%s) = (%s)".formatted(columns, values);
    end =
        "UPDATE holdfire_calls SET (%s) = (%s)"
            .formatted(
                Rows.STATE + (hasAdditions ? ", reason, reason_fence, lost_request" : ""),
                Rows.STATE_VALUES + (hasAdditions ? ", ?, ?, ?" : ""));
  }

  /** The value of an added column, which is null if the ledger lacks it. */
  String read(String column) {
    return read(column, this == CURRENT);
  }

  /** Release 0.1.0 stores other invocations and outcomes, and leaves these columns as they were. */
  private static String read(String column, boolean hasAdditions) {
    boolean isOfOutcome = column.equals("reason") || column.equals("lost_request");
    String isFresh = Additions.ARE_FRESH + (isOfOutcome ? " AND reason_fence = fence" : "");
    return hasAdditions ? "CASE WHEN " + isFresh + " THEN " + column + " END" : "NULL";
  }

  private static String each(List<String> columns, UnaryOperator<String> phrase) {
    return columns.stream().map(name -> ", " + phrase.apply(name)).collect(joining());
  }
}
