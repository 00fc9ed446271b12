package dev.holdfire.demo.runner;

import dev.holdfire.demo.story.Story;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Prints what the two runs did, section by section. */
final class Report {
  private static final int TEXT_WIDTH = 94;

  private final PrintStream out;
  private final List<Story> stories;

  Report(PrintStream out, List<Story> stories) {
    this.out = out;
    this.stories = stories;
  }

  void introduction() {
    out.println(
        "One LangChain4j application, run without and then with -javaagent:holdfire-agent.jar.");
    out.println(
        "Its help desk service commits writes and loses the answers, and fails reads with 503.");
  }

  void counts(Run unguarded, Run guarded) {
    List<List<String>> rows = new ArrayList<>();
    rows.add(List.of("Story", "Without Holdfire", "With Holdfire"));
    for (Story story : stories) {
      rows.add(List.of(story.title(), count(unguarded, story), count(guarded, story)));
    }
    section("What the service counted", Columns.align(rows));
  }

  void replies(Run guarded) {
    for (Story story : stories) {
      List<String> lines = guarded.result(story).reply().lines().flatMap(Report::bulleted).toList();
      story.replyHeading().ifPresent(heading -> section(heading, lines));
    }
  }

  void incident(Run guarded) {
    List<String> lines =
        guarded.operatorsTerminal().stream()
            .map(line -> line.length() > TEXT_WIDTH ? line.substring(0, TEXT_WIDTH) + "..." : line)
            .toList();
    section("The operator ran java -jar holdfire-agent.jar ledger --pid on the application", lines);
  }

  void spans(Run guarded) {
    for (Story story : stories) {
      List<ExportedSpan> spans = guarded.result(story).spans();
      if (story.showsSpans() && !spans.isEmpty()) {
        section("Spans exported over OTLP for \"" + story.title() + "\"", SpanTree.draw(spans));
      }
    }
  }

  void log(Run guarded) {
    section("What Holdfire logged", guarded.log().lines().toList());
  }

  void verdict(Verdict verdict) {
    if (verdict.passed()) {
      out.println();
      out.println(
          "PASSED: with Holdfire, each write happened once, and reads kept their retries under the cap.");
    } else {
      section("FAILED", verdict.problems());
    }
  }

  private static Stream<String> bulleted(String paragraph) {
    return ("- " + String.join("\n  ", Columns.wrap(paragraph, TEXT_WIDTH))).lines();
  }

  private static String count(Run run, Story story) {
    return story.expectation().describe(run.result(story).tally());
  }

  private void section(String heading, List<String> lines) {
    out.println();
    out.println(heading + ":");
    lines.forEach(line -> out.println("  " + line));
  }
}
