package dev.holdfire.demo.runner;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Draws spans under their parents, in ASCII so that any terminal shows it. */
final class SpanTree {
  private final List<ExportedSpan> spans;
  private final List<List<String>> rows = new ArrayList<>();

  private SpanTree(List<ExportedSpan> spans) {
    this.spans = spans;
  }

  /** Siblings keep their order. A span whose parent is missing is drawn as a root. */
  static List<String> draw(List<ExportedSpan> spans) {
    SpanTree tree = new SpanTree(spans);
    tree.rows.add(List.of("Span", "Attempt", "Invocation id"));
    Set<String> ids = spans.stream().map(ExportedSpan::id).collect(toSet());
    for (ExportedSpan span : spans) {
      if (!ids.contains(tree.parentOf(span))) {
        tree.add(span, "", "");
      }
    }
    return Columns.align(tree.rows);
  }

  private void add(ExportedSpan span, String branch, String indent) {
    rows.add(
        List.of(branch + span.name(), summary(span), span.attribute("holdfire.invocation.id")));
    List<ExportedSpan> children =
        spans.stream().filter(child -> parentOf(child).equals(span.id())).toList();
    for (int i = 0; i < children.size(); i++) {
      boolean last = i == children.size() - 1;
      add(children.get(i), indent + (last ? "`- " : "|- "), indent + (last ? "   " : "|  "));
    }
  }

  /** A span of another service goes under the attempt that called it, which its id finds. */
  private String parentOf(ExportedSpan span) {
    String caller = span.attribute("holdfire.caller.invocation.id");
    if (caller.isEmpty() || !span.parentId().isEmpty()) {
      return span.parentId();
    }
    return spans.stream()
        .filter(other -> other.attribute("holdfire.invocation.id").equals(caller))
        .filter(other -> other.start().isBefore(span.start()))
        .max(Comparator.comparing(ExportedSpan::start))
        .map(ExportedSpan::id)
        .orElse("");
  }

  private static String summary(ExportedSpan span) {
    String stoppedLibrary = span.attribute("holdfire.retry.source");
    if (!stoppedLibrary.isEmpty()) {
      return "stopped " + stoppedLibrary;
    }
    return Stream.of("holdfire.attempt", "holdfire.decision", "holdfire.outcome")
        .map(span::attribute)
        .filter(value -> !value.isEmpty())
        .collect(joining(", "));
  }
}
