package dev.holdfire.agent.weave.find;

import dev.holdfire.agent.config.Rule;
import dev.holdfire.agent.config.ToolRules;
import dev.holdfire.agent.heap.Classes;
import dev.holdfire.agent.weave.find.Hierarchy.Member;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import net.bytebuddy.description.method.MethodDescription;
import net.bytebuddy.description.type.TypeDescription;

/** Finds the rules that name a method by its class, or by a class above it. */
final class RuleMatcher {
  private final Hierarchy hierarchy;
  private final Map<Rule, List<TypeDescription>> namedTypes = new LinkedHashMap<>();

  /** A rule, and the type through which it reaches the method. */
  record Match(Rule rule, TypeDescription source) {
    /** As with annotations: what says more about the method wins, and then what is nearer. */
    boolean beats(Match other) {
      if (rule.hasNarrowerNameThan(other.rule) || other.rule.hasNarrowerNameThan(rule)) {
        return rule.hasNarrowerNameThan(other.rule);
      }
      return source.equals(other.source)
          ? rule.isNarrowerThan(other.rule)
          : Hierarchy.isSubtype(source, other.source);
    }
  }

  RuleMatcher(ToolRules rules, Hierarchy hierarchy) {
    this.hierarchy = hierarchy;
    for (Rule rule : rules.rules()) {
      for (TypeDescription type : hierarchy.types) {
        if (rule.matchesType(type.getName()) && !type.isAnnotation() && !isGenerated(type)) {
          namedTypes.computeIfAbsent(rule, unused -> new ArrayList<>()).add(type);
        }
      }
    }
  }

  List<Match> of(Member member) {
    List<Match> matches = new ArrayList<>();
    List<Member> family = hierarchy.family(member);
    namedTypes.forEach(
        (rule, types) -> {
          if (!covers(rule, member, family)) {
            return;
          }
          List<TypeDescription> sources =
              types.stream().filter(type -> hasMember(rule, type, family)).toList();
          // Where a pattern names the body's own class too, a subclass adds nothing.
          sources.stream()
              .filter(type -> Hierarchy.isSubtype(member.owner(), type))
              .findFirst()
              .or(() -> sources.stream().findFirst())
              .ifPresent(source -> matches.add(new Match(rule, source)));
        });
    return matches;
  }

  private static boolean covers(Rule rule, Member member, List<Member> family) {
    MethodDescription method = member.method();
    if (rule.form() == Rule.Form.TYPE) {
      return Marks.canBeCoveredByType(member);
    }
    boolean isMain = method.isStatic() && method.getName().equals("main");
    boolean canBeCovered =
        rule.hasWholeName()
            ? !method.isSynthetic()
            : Marks.isOrdinary(member) && !method.isPrivate() && !isMain;
    return canBeCovered
        && rule.matchesName(method.getName())
        && family.stream().anyMatch(other -> rule.matchesParameters(other.parameters()));
  }

  private static boolean hasMember(Rule rule, TypeDescription type, List<Member> family) {
    return rule.form() == Rule.Form.TYPE
        ? Marks.hasPublicMember(type, family)
        : family.stream().anyMatch(member -> member.isMemberOf(type));
  }

  /** A pattern for a package must not catch the plumbing of the proxies that are made in it. */
  private static boolean isGenerated(TypeDescription type) {
    String name = type.getName();
    return Classes.isProxyName(name) || name.startsWith("$Proxy", name.lastIndexOf('.') + 1);
  }
}
