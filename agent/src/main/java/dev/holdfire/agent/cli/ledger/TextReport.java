package dev.holdfire.agent.cli.ledger;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import dev.holdfire.Outcome;
import dev.holdfire.agent.ledger.Records;
import dev.holdfire.agent.log.Columns;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** For a terminal. Everything from the ledger is escaped, since applications wrote it. */
final class TextReport implements Report {
  private static final String NONE = "-";
  private static final int MAX_CELL = 120;
  private static final int MAX_VALUE = 20_000;

  private final PrintWriter out;

  TextReport(PrintWriter out) {
    this.out = out;
  }

  @Override
  public void list(List<Records.Call> calls) {
    if (calls.isEmpty()) {
      out.println("No such calls.");
      return;
    }
    List<List<String>> rows = new ArrayList<>();
    rows.add(List.of("ID", "TOOL", "STATE", "AGE", "HOST", "ERROR", "TRACE", "ITEMS"));
    for (Records.Call call : calls) {
      rows.add(
          List.of(
              call.id(),
              call.tool(),
              words(call.state()),
              age(call.age()),
              call.host(),
              error(call),
              Objects.toString(call.traceId(), NONE),
              tally(call.items())));
    }
    Columns.align(rows, MAX_CELL).forEach(out::println);
  }

  @Override
  public void show(UUID id, Records.@Nullable Call call, List<Records.Resolution> resolutions) {
    List<List<String>> rows = new ArrayList<>();
    rows.add(row("Invocation", id));
    if (call == null) {
      rows.add(row("Tool", resolutions.get(0).tool()));
      rows.add(row("State", "no longer held"));
    } else {
      describe(call, rows);
    }
    for (Records.Resolution resolution : resolutions) {
      String reason = resolution.reason() == null ? "" : ": " + resolution.reason();
      rows.add(
          row(
              "Resolved",
              "%s at %s by %s on %s%s"
                  .formatted(
                      words(resolution.outcome()),
                      resolution.at(),
                      resolution.by(),
                      resolution.host(),
                      reason)));
    }
    Columns.align(rows, MAX_VALUE).forEach(out::println);
  }

  @Override
  public void resolved(UUID id, Outcome outcome) {
    out.println("Invocation " + id + " is resolved as " + words(outcome) + ".");
  }

  /** As the commands take it. */
  static String words(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  private static void describe(Records.Call call, List<List<String>> rows) {
    rows.add(row("Tool", call.tool()));
    rows.add(row("State", words(call.state())));
    rows.add(row("Attempts", call.attempts()));
    rows.add(row("Began", call.startedAt() + " (" + age(call.age()) + " ago)"));
    rows.add(row("Ended", call.endedAt()));
    rows.add(row("Held until", call.expiresAt()));
    rows.add(row("Host", call.host() + ", process " + call.pid()));
    rows.add(row("Error", error(call)));
    rows.add(row("Trace", call.traceId()));
    rows.add(row("Arguments", call.arguments()));
    rows.add(row("Result", call.hasResult() ? "stored" : null));
    call.nested().forEach(inner -> rows.add(row("Nested", inner)));
    call.items().forEach((item, outcome) -> rows.add(row("Item", item + ": " + words(outcome))));
  }

  private static List<String> row(String name, @Nullable Object value) {
    return List.of(name, Objects.toString(value, NONE));
  }

  private static String error(Records.Call call) {
    return call.crashed() ? "(crashed)" : Objects.toString(call.errorClass(), NONE);
  }

  private static String tally(Map<String, Outcome> items) {
    return items.isEmpty()
        ? NONE
        : items.values().stream()
            .collect(groupingBy(outcome -> outcome, TreeMap::new, counting()))
            .entrySet()
            .stream()
            .map(count -> count.getValue() + " " + words(count.getKey()))
            .collect(joining(", "));
  }

  private static String age(Duration age) {
    if (age.toDays() >= 2) {
      return age.toDays() + "d";
    } else if (age.toHours() >= 2) {
      return age.toHours() + "h";
    }
    return age.toMinutes() >= 2 ? age.toMinutes() + "m" : age.toSeconds() + "s";
  }
}
