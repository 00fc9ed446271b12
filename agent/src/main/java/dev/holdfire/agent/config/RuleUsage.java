package dev.holdfire.agent.config;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;

/** Which rules and tool settings have met a tool so far, so that the others can be reported. */
public final class RuleUsage {
  private static final int MAX_NAMES = 2_000;
  private static final int MAX_TYPO = 2;
  private static final int MAX_WRITES = 100;

  private final ToolRules tools;
  private final Set<Object> matched = ConcurrentHashMap.newKeySet();

  /** The tools' names, to suggest one in place of a misspelt name. */
  private final Set<String> names = ConcurrentHashMap.newKeySet();

  private final CopyOnWriteArrayList<String> firstWrites = new CopyOnWriteArrayList<>();
  private volatile boolean hasTools;

  RuleUsage(ToolRules tools) {
    this.tools = tools;
  }

  public void noteMatched(Rule rule) {
    matched.add(rule);
  }

  public void noteWrite(String toolName) {
    if (firstWrites.size() < MAX_WRITES) {
      firstWrites.addIfAbsent(toolName);
    }
  }

  /** The names of the first writes whose classes were loaded, in that order. */
  public List<String> firstWrites() {
    return List.copyOf(firstWrites);
  }

  /** Counts the settings of a tool that goes by any of these names as matched. */
  public void noteSettingsOf(List<String> toolNames) {
    hasTools = true;
    List<String> all = tools.withNewName(toolNames);
    if (!tools.settings().isEmpty() && names.size() < MAX_NAMES) {
      names.addAll(all);
    }
    matched.addAll(tools.settingsFor(all));
  }

  /** For a tool that a framework calls by name: its {@code tool:} rules count as matched too. */
  public void noteNamedTool(List<String> toolNames) {
    toolNames.forEach(name -> matched.addAll(tools.rulesForTool(name)));
    noteSettingsOf(toolNames);
  }

  /**
   * A sentence for each rule and tool setting that has met no tool.
   *
   * @param when words that follow "matched nothing"
   */
  public List<String> unmatched(String when) {
    List<String> lines = new ArrayList<>();
    ToolRules.File file = tools.file();
    // Other settings do their work without a rule, as long as something else makes tools.
    if (file != null && tools.isEmpty() && (!hasTools || !file.hasOtherSettings())) {
      lines.add(
          "The settings file %s has no rule that matched anything %s, %s. List the writes in holdfire.mutating."
              .formatted(
                  file.path(),
                  when,
                  hasTools
                      ? "so only annotations and frameworks make tools"
                      : "and no tool was found"));
    }
    for (Rule rule : tools.rules()) {
      if (!matched.contains(rule)) {
        lines.add(
            "The rule %s in %s matched nothing %s. %s"
                .formatted(rule, rule.key(), when, advice(rule)));
      }
    }
    for (ToolSetting setting : tools.settings()) {
      if (!matched.contains(setting)) {
        lines.add(
            "The tool setting %s matched nothing %s. %s"
                .formatted(setting.describe(), when, advice(setting.tool())));
      }
    }
    return lines;
  }

  private static String advice(Rule rule) {
    return switch (rule.form()) {
      case TYPE -> "Check the class's full name. Write # before a method, and .* after a package.";
      case METHOD -> "Check the class's full name and the method's.";
      case TOOL -> "Check that a model or an annotation calls a tool by that name.";
    };
  }

  private String advice(String written) {
    String nearest = names.isEmpty() ? null : Spelling.nearest(written, names);
    return nearest != null && Spelling.distance(written, nearest) <= MAX_TYPO
        ? "Did you mean the tool " + nearest + "?"
        : "Check the name, and that an annotation or a rule makes it a tool.";
  }
}
