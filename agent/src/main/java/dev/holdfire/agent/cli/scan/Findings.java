package dev.holdfire.agent.cli.scan;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.holdfire.agent.config.Settings;
import dev.holdfire.agent.engine.model.Tool;
import dev.holdfire.agent.integration.Integrations;
import dev.holdfire.agent.log.Log;
import dev.holdfire.agent.weave.Survey;
import dev.holdfire.agent.weave.find.FoundTool;
import dev.holdfire.agent.weave.hook.Integration;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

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

  private static final List<String> FRAMEWORKS =
      List.of("dev.langchain4j.", "org.springframework.ai.");

  static Findings of(Inputs inputs, Settings settings) {
    ClassFiles classes = inputs.classes();
    // First, since they also tell the weaver which lazy types it can guard.
    List<Integration> integrations = Integrations.all(settings);
    Survey survey = new Survey(settings, classes, integrations);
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
    Set<String> unused = unusedBuiltIns(tools.keySet(), classes);
    tools.keySet().removeIf(tool -> isBuiltIn(tool) && unused.contains(tool.className()));
    return new Findings(
        classes.count(),
        tools,
        Libraries.find(classes, survey, integrations),
        settings.tools().usage().unmatched("in these files"),
        inputs.problems());
  }

  /** A framework ships tools of its own, which must not fail the build of everyone who has it. */
  private static Set<String> unusedBuiltIns(Set<FoundTool> tools, ClassFiles classes) {
    Set<String> unused = new HashSet<>();
    tools.stream().filter(Findings::isBuiltIn).forEach(tool -> unused.add(tool.className()));
    classes.forEach(
        (name, file) -> {
          if (!unused.isEmpty() && !isOfFramework(name)) {
            String text = new String(file.bytes(), ISO_8859_1);
            unused.removeIf(builtIn -> text.contains(builtIn.replace('.', '/')));
          }
        });
    return unused;
  }

  private static boolean isBuiltIn(FoundTool tool) {
    return tool.kind() == Tool.Kind.UNCLASSIFIED && isOfFramework(tool.className());
  }

  private static boolean isOfFramework(String className) {
    return FRAMEWORKS.stream().anyMatch(className::startsWith);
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
