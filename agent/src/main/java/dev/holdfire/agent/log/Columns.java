package dev.holdfire.agent.log;

import java.util.List;
import java.util.Set;

/** Lays rows of text out as a table for a terminal. */
public final class Columns {
  /** A longer cell runs over, rather than push every row apart. */
  private static final int MAX_WIDTH = 72;

  private Columns() {}

  /** Escapes and cuts each cell as {@link Log#oneLine} does. All rows have the same length. */
  public static List<String> align(List<List<String>> rows, int maxCell) {
    return align(rows, maxCell, Set.of());
  }

  /** Also takes the indexes of the columns that hold numbers, which are aligned to the right. */
  public static List<String> align(List<List<String>> rows, int maxCell, Set<Integer> numbers) {
    List<List<String>> safe =
        rows.stream()
            .map(row -> row.stream().map(cell -> Log.oneLine(cell, maxCell)).toList())
            .toList();
    int[] widths = new int[rows.isEmpty() ? 0 : rows.get(0).size()];
    for (List<String> row : safe) {
      for (int i = 0; i < widths.length; i++) {
        widths[i] = Math.max(widths[i], Math.min(row.get(i).length(), MAX_WIDTH));
      }
    }
    return safe.stream().map(row -> line(row, widths, numbers)).toList();
  }

  private static String line(List<String> row, int[] widths, Set<Integer> numbers) {
    StringBuilder line = new StringBuilder();
    for (int i = 0; i < widths.length; i++) {
      String cell = row.get(i);
      String padding = " ".repeat(Math.max(0, widths[i] - cell.length()));
      line.append(numbers.contains(i) ? padding + cell : cell + padding).append("  ");
    }
    return line.toString().stripTrailing();
  }
}
