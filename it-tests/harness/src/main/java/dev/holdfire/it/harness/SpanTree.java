package dev.holdfire.it.harness;

import static java.util.stream.Collectors.joining;

import com.google.protobuf.ByteString;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** Draws spans as an indented tree, with the number, decision and outcome of each attempt. */
public final class SpanTree {
  private SpanTree() {}

  /** A span whose parent is not among them is marked as an orphan. */
  public static String of(List<Exported> spans) {
    StringBuilder tree = new StringBuilder();
    for (Exported span : spans) {
      ByteString parent = span.span().getParentSpanId();
      if (spans.stream().noneMatch(other -> isParent(other, span))) {
        draw(span, parent.isEmpty() ? "" : "orphan: ", spans, tree);
      }
    }
    return tree.toString();
  }

  private static void draw(Exported span, String indent, List<Exported> all, StringBuilder tree) {
    String attempt =
        Stream.of("attempt", "decision", "outcome")
            .map(span::holdfire)
            .filter(Objects::nonNull)
            .map(Object::toString)
            .collect(joining(" "));
    tree.append(indent).append(span.name());
    tree.append(attempt.isEmpty() ? "" : " [" + attempt + "]").append('\n');
    for (Exported child : all) {
      if (isParent(span, child)) {
        draw(child, indent + "  ", all, tree);
      }
    }
  }

  private static boolean isParent(Exported parent, Exported child) {
    return parent.span().getSpanId().equals(child.span().getParentSpanId())
        && parent.span().getTraceId().equals(child.span().getTraceId());
  }
}
