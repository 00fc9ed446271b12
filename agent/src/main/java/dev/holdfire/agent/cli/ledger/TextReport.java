package dev.holdfire.agent.cli.ledger;

import static dev.holdfire.agent.operator.LedgerOperator.words;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import dev.holdfire.Outcome;
import dev.holdfire.agent.ledger.Particulars;
import dev.holdfire.agent.ledger.Records;
import dev.holdfire.agent.log.Columns;
import dev.holdfire.agent.operator.Operator;
import java.io.PrintWriter;
import java.time.Duration;
import java.time.Instant;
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
  private static final int MAX_CELL = 200;
  private static final int MAX_VALUE = 20_000;

  private final PrintWriter out;

  TextReport(PrintWriter out) {
    this.out = out;
  }

  @Override
  public Rows<Records.Call> list() {
    return new Table();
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
  public void changed(Operator.Change change, List<Operator.Result> results) {
    results.forEach(changes(change)::add);
  }

  @Override
  public Rows<Operator.Result> changes(Operator.Change change) {
    return new Rows<>() {
      @Override
      public void add(Operator.Result result) {
        String kind = result.isNested() ? "Nested invocation " : "Invocation ";
        out.println(kind + result.id() + " is " + now(change.ruling(), result.heldUntil()) + ".");
      }

      @Override
      public void end() {}
    };
  }

  private static String now(Operator.@Nullable Ruling ruling, @Nullable Instant heldUntil) {
    if (ruling == null) {
      return "held until " + Objects.toString(heldUntil, "it is resolved");
    }
    return "resolved as "
        + words(ruling.outcome())
        + (heldUntil == null ? "" : ". An identical call is refused until " + heldUntil);
  }

  /** The calls in pages, each of which is aligned by itself. */
  private final class Table implements Rows<Records.Call> {
    private static final int PAGE = 1_000;

    private final List<List<String>> page = new ArrayList<>();
    private boolean hasBegun;

    @Override
    public void add(Records.Call call) {
      if (page.size() == PAGE) {
        print();
      }
      page.add(
          List.of(
              call.id(),
              call.tool(),
              words(call.state()),
              age(call.age()),
              call.host(),
              error(call),
              Objects.toString(call.traceId(), NONE),
              tally(call.items()),
              about(call)));
    }

    @Override
    public void end() {
      if (page.isEmpty()) {
        out.println("No such calls.");
      } else {
        print();
      }
    }

    private void print() {
      if (!hasBegun) {
        String about =
            page.stream().allMatch(row -> row.get(row.size() - 1).isEmpty()) ? "" : "ABOUT";
        page.add(
            0, List.of("ID", "TOOL", "STATE", "AGE", "HOST", "ERROR", "TRACE", "ITEMS", about));
        hasBegun = true;
      }
      out.println(String.join(System.lineSeparator(), Columns.align(page, MAX_CELL)));
      page.clear();
    }
  }

  private static String about(Records.Call call) {
    Particulars whose = call.particulars();
    List<String> parts = new ArrayList<>();
    if (!call.changedOptions().isEmpty()) {
      parts.add("(unmatched: " + changes(call) + ")");
    }
    if (whose.scope() != null) {
      parts.add("scope=" + whose.scope());
    }
    if (whose.user() != null) {
      parts.add("user=" + whose.user());
    }
    whose.shown().forEach((path, value) -> parts.add(path + "=" + value));
    return String.join(" ", parts);
  }

  private static String changes(Records.Call call) {
    return String.join(" and ", call.changedOptions()) + " changed";
  }

  private static void describe(Records.Call call, List<List<String>> rows) {
    rows.add(row("Tool", call.tool()));
    rows.add(row("State", words(call.state())));
    if (!call.changedOptions().isEmpty()) {
      rows.add(row("Unmatched", changes(call) + " in a deploy, so a repeat may run"));
    }
    Particulars whose = call.particulars();
    rows.add(row("Scope", whose.scope()));
    rows.add(row("User", whose.user()));
    rows.add(row("Conversation", whose.conversation()));
    whose.shown().forEach((path, value) -> rows.add(row("Argument", path + "=" + value)));
    rows.add(
        row(
            "Reason",
            call.reason() == null ? null : call.reason().name().toLowerCase(Locale.ROOT)));
    rows.add(row("Lost request", call.lostRequest()));
    rows.add(row("Attempts", call.attempts()));
    rows.add(row("Began", call.startedAt() + " (" + age(call.age()) + " ago)"));
    rows.add(row("Ended", call.endedAt()));
    rows.add(row("Held until", call.expiresAt()));
    rows.add(row("Host", call.host() + ", process " + call.pid()));
    rows.add(row("Error", error(call)));
    rows.add(row("Trace", call.traceId()));
    rows.add(row("Caller's id", whose.callerInvocation()));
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
