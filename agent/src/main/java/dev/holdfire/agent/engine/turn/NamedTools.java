package dev.holdfire.agent.engine.turn;

import dev.holdfire.agent.config.Rule;
import dev.holdfire.agent.config.Settings;
import dev.holdfire.agent.config.ToolOptions;
import dev.holdfire.agent.engine.model.ArgumentPath;
import dev.holdfire.agent.engine.model.Tool;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Merges rules, options and hints for a name that is known only when a framework calls it. */
final class NamedTools {
  private NamedTools() {}

  /** The first of the names is the one that the model sees. */
  static Tool of(
      Settings settings, List<String> names, NamedTool.Description described, ToolOptions options) {
    settings.tools().usage().noteNamedTool(names);
    Tool.Kind kind = kindOf(settings, names, described.hinted());
    boolean isUnclassified = kind == Tool.Kind.UNCLASSIFIED;
    if (isUnclassified && settings.unclassified() == Settings.Unclassified.MUTATING) {
      kind = Tool.Kind.MUTATING;
    }
    Tool.Builder tool =
        new Tool.Builder(settings, kind, names.get(0), described.origin() + " " + described.name());
    if (isUnclassified && settings.unclassified() == Settings.Unclassified.OBSERVE) {
      tool.mode(Settings.Mode.OBSERVE);
    }
    if (described.handler() instanceof ServerProbe probe && probe.isSet()) {
      tool.withProbe();
    }
    // The key counts where it stands in the JSON. Its copy in front is for people.
    tool.incidental(NamedTool.KEY_PARAMETER);
    inJson(options.incidental()).forEach(tool::incidental);
    return tool.key(inJson(options.key())).show(inJson(options.show())).with(options).build();
  }

  static Tool.Kind kindOf(Settings settings, List<String> names, Tool.Kind hinted) {
    Tool.Kind kind = hinted;
    for (int i = names.size() - 1; i >= 0; i--) {
      kind = byRule(settings, names.get(i), kind, Tool.Kind.MUTATING);
    }
    return kind;
  }

  private static List<ArgumentPath> inJson(@Nullable List<String> paths) {
    return paths == null || paths.isEmpty()
        ? List.of()
        : paths.stream().map(path -> ArgumentPath.inJson(path, NamedTool.JSON_PARAMETER)).toList();
  }

  static ToolOptions options(Settings settings, List<String> names) {
    return names.stream()
        .map(settings::toolOptions)
        .filter(options -> !options.equals(ToolOptions.NONE))
        .findFirst()
        .orElse(ToolOptions.NONE);
  }

  /** A woven method keeps its identity, so that a direct call and a model's call meet. */
  static Tool renamed(Settings settings, Tool tool, String name) {
    settings.tools().usage().noteNamedTool(List.of(name));
    Tool.Kind write = tool.kind() == Tool.Kind.IDEMPOTENT ? tool.kind() : Tool.Kind.MUTATING;
    return new Tool.Builder(settings, tool, byRule(settings, name, tool.kind(), write), name)
        .with(settings.toolOptions(name))
        .build();
  }

  private static Tool.Kind byRule(
      Settings settings, String name, Tool.Kind otherwise, Tool.Kind write) {
    Rule.Kind rule = settings.ruleForTool(name);
    return rule == null ? otherwise : rule == Rule.Kind.MUTATING ? write : Tool.Kind.READ_ONLY;
  }
}
