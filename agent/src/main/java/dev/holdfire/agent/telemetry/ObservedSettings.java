package dev.holdfire.agent.telemetry;

import static java.util.stream.Collectors.joining;

import dev.holdfire.agent.log.Log;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * The lines of a settings file that follow from what observe mode saw. What would weaken a guard,
 * and so takes a person's judgement, is a comment.
 */
final class ObservedSettings {
  /** An MCP server chooses the names of its tools, and must not write settings with them. */
  private static final Pattern PLAIN_NAME = Pattern.compile("[\\p{L}\\p{N}_$.-]{1,199}");

  private static final int MAX_SHOWN = 60;

  private ObservedSettings() {}

  static List<String> lines(Collection<Observed> all) {
    List<String> lines = new ArrayList<>();
    List<Observed> tools = new ArrayList<>();
    for (Observed tool :
        all.stream().filter(Observed::wasSeen).sorted(Comparator.comparing(t -> t.name)).toList()) {
      if (PLAIN_NAME.matcher(tool.name).matches() && !tool.name.equals(Counts.OTHER_TOOLS)) {
        tools.add(tool);
      } else {
        lines.add("# No setting is proposed for \"" + Log.oneLine(tool.name, MAX_SHOWN) + "\".");
      }
    }
    rule(
        lines,
        "# These are unclassified, and were seen to write.",
        "holdfire.mutating=",
        tools,
        tool -> tool.leftTrace);
    rule(
        lines,
        "# These are unclassified, and were only seen to read. If that is all that they do:",
        "# holdfire.read-only=",
        tools,
        tool -> tool.wasSeenReading && !tool.leftTrace);
    rule(
        lines,
        "# These are unclassified, and nothing shows what they do. Move the reads to read-only.",
        "holdfire.mutating=",
        tools,
        tool -> tool.isUnclassified && !tool.wasSeenReading && !tool.leftTrace);
    tools.forEach(tool -> options(lines, tool));
    return lines;
  }

  private static void rule(
      List<String> lines, String why, String key, List<Observed> tools, Predicate<Observed> which) {
    String rules = tools.stream().filter(which).map(t -> "tool:" + t.name).collect(joining(","));
    if (!rules.isEmpty()) {
      lines.add(why);
      lines.add(key + rules);
    }
  }

  private static void options(List<String> lines, Observed tool) {
    String prefix = "holdfire.tool." + tool.name + ".";
    lines.add(prefix + "mode=enforce");
    if (tool.pastCap.sum() > 0) {
      lines.add("# " + tool.name + " was tried past its cap. To allow as many attempts as it had:");
      lines.add("# " + prefix + "max-attempts=" + tool.mostAttempts.get());
    }
    if (!tool.errorsWithNothingSeen.isEmpty()) {
      lines.add(
          "# " + tool.name + " failed with nothing seen. Keep the errors that mean no change:");
      lines.add(
          "# "
              + prefix
              + "not-applied-on="
              + String.join(",", new TreeSet<>(tool.errorsWithNothingSeen)));
    }
  }
}
