package dev.holdfire.agent.weave.find;

import dev.holdfire.agent.config.Rule;
import dev.holdfire.agent.config.Settings;
import dev.holdfire.agent.config.ToolRules;
import dev.holdfire.agent.engine.model.Tool;
import dev.holdfire.agent.log.Log;
import dev.holdfire.agent.weave.find.Hierarchy.Member;
import dev.holdfire.agent.weave.find.Marks.Mark;
import dev.holdfire.agent.weave.find.RuleMatcher.Match;
import java.util.ArrayList;
import java.util.List;
import net.bytebuddy.description.type.TypeDescription;
import org.jspecify.annotations.Nullable;

/** Decides what a method is. Rules win over annotations, and annotations over hints. */
final class Classifier {
  private final Settings settings;
  private final Hierarchy hierarchy;
  private final Marks marks;
  private final RuleMatcher rules;

  private record Verdict(Tool.Kind kind, String reason, TypeDescription source) {}

  Classifier(Settings settings, Hierarchy hierarchy) {
    this.settings = settings;
    this.hierarchy = hierarchy;
    this.marks = new Marks(hierarchy);
    this.rules = new RuleMatcher(settings.tools(), hierarchy);
  }

  /** Null if it is no tool. */
  @Nullable Classification of(Member member) {
    Mark mark = marks.of(member);
    FrameworkTool framework = FrameworkTool.of(hierarchy.family(member));
    List<Match> matches = rules.of(member);
    Verdict declared = mark != null ? byAnnotation(mark) : byFramework(framework);
    List<String> names = names(member, mark, framework);
    if (declared != null) {
      for (String name : names) {
        settings
            .tools()
            .rulesForTool(name)
            .forEach(r -> matches.add(new Match(r, declared.source)));
      }
    }
    matches.forEach(match -> settings.tools().usage().noteMatched(match.rule()));
    Verdict verdict = matches.isEmpty() ? declared : byRule(member, matches, mark);
    if (verdict == null) {
      return null;
    }
    hierarchy.types.stream()
        .filter(type -> type.equals(verdict.source) || Hierarchy.isSubtype(member.owner(), type))
        .filter(type -> hierarchy.family(member).stream().anyMatch(m -> m.isMemberOf(type)))
        .forEach(type -> names.add(type.getName() + "#" + member.method().getName()));
    settings.tools().usage().noteSettingsOf(names);
    return new Classification(
        verdict.kind,
        verdict.reason,
        verdict.source,
        mark == null ? null : mark.annotation(),
        framework,
        settings.tools().options(names),
        matches.isEmpty() && mark == null && framework != null && framework.isMcp());
  }

  /** The name that a model sees and the declared one; without either, the method's. */
  private static List<String> names(
      Member member, @Nullable Mark mark, @Nullable FrameworkTool framework) {
    List<String> names = new ArrayList<>();
    if (framework != null) {
      names.add(framework.name());
    }
    if (mark != null && !mark.name().isEmpty()) {
      names.add(mark.name());
    }
    if (names.isEmpty()) {
      names.add(member.method().getName());
    }
    return names;
  }

  private static Verdict byRule(Member member, List<Match> matches, @Nullable Mark mark) {
    String method = member.signature(member.owner().getName());
    Match match = ToolRules.choose(method, matches, Match::rule, Match::beats).orElseThrow();
    boolean isWrite = match.rule().kind() == Rule.Kind.MUTATING;
    if (!isWrite && !match.rule().hasWholeName() && mark != null && mark.isMutating()) {
      Log.warnOnce(
          "%s is marked @Mutating, but the rule %s makes it read-only. If it writes, narrow the rule."
              .formatted(method, match.rule()));
    }
    return new Verdict(
        isWrite ? Tool.Kind.MUTATING : Tool.Kind.READ_ONLY, "rule " + match.rule(), match.source());
  }

  private static Verdict byAnnotation(Mark mark) {
    String annotation = "@" + mark.annotation().getAnnotationType().getSimpleName();
    return new Verdict(
        mark.isMutating() ? Tool.Kind.MUTATING : Tool.Kind.READ_ONLY,
        annotation + " in " + mark.source().getName(),
        mark.source());
  }

  private @Nullable Verdict byFramework(@Nullable FrameworkTool tool) {
    if (tool == null) {
      return null;
    }
    if (tool.isMcp()) {
      return new Verdict(tool.hintedKind(), "the hints of @McpTool", tool.source());
    }
    return settings.unclassified() == Settings.Unclassified.MUTATING
        ? new Verdict(Tool.Kind.MUTATING, "@Tool and unclassified=mutating", tool.source())
        : new Verdict(Tool.Kind.UNCLASSIFIED, "@Tool with no annotation or rule", tool.source());
  }
}
