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
    selected =
        Rows.ALL + each(added, name -> (hasAdditions ? ifFresh(name) : "NULL") + " AS " + name);
    add = insert + "NOTHING";
    put =
        insert
            + "UPDATE SET (%s) = (excluded.%s)"
                .formatted(columns, columns.replace(", ", ", excluded."));
    update = "UPDATE holdfire_calls SET (%s) = (%s)".formatted(columns, values);
    end =
        "UPDATE holdfire_calls SET (%s) = (%s)"
            .formatted(
                Rows.STATE + (hasAdditions ? ", reason, reason_fence" : ""),
                Rows.STATE_VALUES + (hasAdditions ? ", ?, ?" : ""));
  }

  private static String ifFresh(String column) {
    return "CASE WHEN " + Additions.ARE_FRESH + " THEN " + column + " END";
  }

  private static String each(List<String> columns, UnaryOperator<String> phrase) {
    return columns.stream().map(name -> ", " + phrase.apply(name)).collect(joining());
  }
}
