package dev.holdfire.agent.telemetry;

import static java.util.stream.Collectors.joining;

import dev.holdfire.agent.log.Columns;
import dev.holdfire.agent.log.Log;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** What observe mode saw, for a person to read at exit. */
final class ObserveTable {
  private static final int MAX_NAME = 60;
  private static final int MAX_CELL = 1_000;

  private record Row(String tool, long calls, long pastCap, Map<String, Long> bySource) {
    static Row of(Observed tool) {
      Map<String, Long> bySource = new TreeMap<>();
      tool.duplicatesBySource.forEach((source, count) -> bySource.put(source, count.sum()));
      return new Row(
          Log.oneLine(tool.name, MAX_NAME), tool.calls.sum(), tool.pastCap.sum(), bySource);
    }

    long duplicates() {
      return bySource.values().stream().mapToLong(Long::longValue).sum();
    }

    List<String> cells() {
      return Stream.of(tool, calls, pastCap, duplicates(), sources()).map(String::valueOf).toList();
    }

    String sources() {
      return bySource.entrySet().stream()
          .map(source -> source.getKey() + " (" + source.getValue() + ")")
          .collect(joining(", "));
    }
  }

  private ObserveTable() {}

  /** The tools with most duplicates first. Empty if no observed tool was called. */
  static List<String> lines(Collection<Observed> tools) {
    List<Row> rows =
        tools.stream()
            .filter(Observed::wasSeen)
            .map(Row::of)
            .sorted(Comparator.comparingLong(Row::duplicates).reversed().thenComparing(Row::tool))
            .toList();
    if (rows.isEmpty()) {
      return List.of();
    }
    long total = rows.stream().mapToLong(Row::duplicates).sum();
    List<String> lines = new ArrayList<>();
    lines.add(
        "Observe mode let "
            + total
            + (total == 1 ? " duplicate write" : " duplicate writes")
            + " run.");
    List<List<String>> table = new ArrayList<>();
    table.add(List.of("TOOL", "CALLS", "PAST CAP", "DUPLICATES", "RETRY SOURCE"));
    rows.forEach(row -> table.add(row.cells()));
    lines.addAll(Columns.align(table, MAX_CELL, Set.of(1, 2, 3)));
    return lines;
  }
}
