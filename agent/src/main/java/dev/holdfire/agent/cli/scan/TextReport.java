package dev.holdfire.agent.cli.scan;

import dev.holdfire.agent.log.Columns;
import dev.holdfire.agent.log.Log;
import dev.holdfire.agent.weave.find.FoundTool;
import java.io.PrintWriter;
import java.util.List;
import java.util.stream.Collectors;

/** The findings for a terminal. */
final class TextReport {
  private static final int MAX_CELL = 1_000;

  private final PrintWriter out;

  TextReport(PrintWriter out) {
    this.out = out;
  }

  void print(Findings findings) {
    out.println("Tools: " + findings.tools().size() + " in " + findings.classes() + " classes");
    table(findings.tools().keySet().stream().map(TextReport::row).toList());
    printRules(findings.unclassified());
    out.println();
    out.println("Retry libraries, clients and frameworks: " + findings.libraries().size());
    table(findings.libraries().stream().map(TextReport::row).toList());
    if (!findings.unmatched().isEmpty()) {
      out.println();
      findings.unmatched().forEach(line -> out.println(Log.oneLine(line, MAX_CELL)));
    }
  }

  private void printRules(List<FoundTool> unclassified) {
    if (unclassified.isEmpty()) {
      return;
    }
    out.println();
    out.println(
        "Paste this line into the settings file, and move the reads to holdfire.read-only:");
    out.println(
        unclassified.stream()
            .map(tool -> ascii(Findings.rule(tool)))
            .distinct()
            .collect(Collectors.joining(",", "holdfire.mutating=", "")));
  }

  private static List<String> row(FoundTool tool) {
    String note = tool.obstacle() == null ? "" : "; not protected: " + tool.obstacle();
    return List.of(
        Findings.word(tool.kind()), tool.name(), Findings.signature(tool), tool.reason() + note);
  }

  private static List<String> row(Library library) {
    String jars =
        library.origins().stream()
            .map(origin -> origin.replaceFirst("(?s).*[/\\\\](?=.)", ""))
            .distinct()
            .collect(Collectors.joining(", "));
    return List.of(
        library.obstacle() == null ? "protected" : "not protected",
        Findings.word(library.role()),
        library.name(),
        jars + (library.obstacle() == null ? "" : " (" + library.obstacle() + ")"));
  }

  private void table(List<List<String>> rows) {
    Columns.align(rows, MAX_CELL).forEach(line -> out.println("  " + line));
  }

  /** In the escapes of a properties file, which survive any terminal's encoding. */
  private static String ascii(String text) {
    return text.chars()
        .mapToObj(c -> c < 0x7f ? Character.toString(c) : "\\u%04x".formatted(c))
        .collect(Collectors.joining());
  }
}
