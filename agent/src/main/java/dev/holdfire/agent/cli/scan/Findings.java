package dev.holdfire.agent.cli.scan;

import dev.holdfire.agent.config.Settings;
import dev.holdfire.agent.engine.Tool;
import dev.holdfire.agent.integration.Integrations;
import dev.holdfire.agent.log.Log;
import dev.holdfire.agent.weave.FoundTool;
import dev.holdfire.agent.weave.Survey;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * All that one scan found.
 *
 * @param tools each with the jar or folder that has it
 * @param unmatched a sentence for each rule and tool setting that met no tool
 * @param unreadable a sentence for each part of the input that was left out
 */
record Findings(
    int classes,
    Map<FoundTool, String> tools,
    List<Library> libraries,
    List<String> unmatched,
    List<String> unreadable) {

  static Findings of(Inputs inputs, Settings settings) {
    ClassFiles classes = inputs.classes();
    Survey survey = new Survey(settings, classes);
    Map<FoundTool, String> tools = new LinkedHashMap<>();
    classes.forEach(
        (name, file) -> {
          try {
            survey.tools(file.bytes()).forEach(tool -> tools.putIfAbsent(tool, file.origin()));
          } catch (RuntimeException | StackOverflowError malformed) {
            Log.warnOnce(
                "Skipping " + name + " in " + file.origin() + ": it or a supertype is malformed.");
          }
        });
    return new Findings(
        classes.count(),
        tools,
        Libraries.find(classes, survey, Integrations.all(settings)),
        settings.tools().unmatched("in these files"),
        inputs.problems());
  }

  List<FoundTool> unclassified() {
    return tools.keySet().stream().filter(tool -> tool.kind() == Tool.Kind.UNCLASSIFIED).toList();
  }

  /** As spans name it. */
  static String word(Enum<?> value) {
    return value.name().toLowerCase(Locale.ROOT);
  }

  static String signature(FoundTool tool) {
    return tool.className() + "#" + tool.method() + "(" + String.join(",", tool.parameters()) + ")";
  }

  /** A rule for this method alone. A star takes the place of what a rule cannot spell. */
  static String rule(FoundTool tool) {
    String parameters = String.join(",", tool.parameters().stream().map(Findings::spelt).toList());
    return spelt(tool.className())
        + "#"
        + spelt(tool.method())
        + (tool.isOverloaded() ? "(" + parameters + ")" : "");
  }

  private static String spelt(String name) {
    return name.replaceAll("(?:[^\\p{javaJavaIdentifierPart}.\\[\\]]|\\p{C})+", "*");
  }
}
