package dev.holdfire.agent.config;

import static java.util.Objects.requireNonNullElse;

import dev.holdfire.agent.log.Log;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the settings say of single tools, and which of that has met a tool so far. */
public final class ToolRules {
  private static final int MAX_NAMES = 2_000;
  private static final int MAX_TYPO = 2;

  private final List<Rule> rules;
  private final List<ToolSetting> settings;
  private final boolean namesTypes;
  private final boolean namesJdkTypes;
  private final Set<Object> matched = ConcurrentHashMap.newKeySet();

  /** Of tools that were asked about, to suggest one for a misspelt name. */
  private final Set<String> names = ConcurrentHashMap.newKeySet();

  /** The settings are in order of precedence. */
  ToolRules(List<Rule> rules, List<ToolSetting> settings) {
    this.rules = List.copyOf(rules);
    this.settings = List.copyOf(settings);
    this.namesTypes = rules.stream().anyMatch(rule -> rule.form() != Rule.Form.TOOL);
    this.namesJdkTypes = rules.stream().anyMatch(Rule::namesJdkTypes);
  }

  public List<Rule> rules() {
    return rules;
  }

  public boolean namesTypes() {
    return namesTypes;
  }

  public boolean namesJdkTypes() {
    return namesJdkTypes;
  }

  public boolean isEmpty() {
    return rules.isEmpty() && settings.isEmpty();
  }

  /** The {@code tool:} rules that match this name. They count as matched from now on. */
  public List<Rule> rulesForTool(String name) {
    List<Rule> found =
        rules.stream().filter(r -> r.form() == Rule.Form.TOOL && r.matchesName(name)).toList();
    matched.addAll(found);
    return found;
  }

  public void noteMatched(Rule rule) {
    matched.add(rule);
  }

  /**
   * Decides among the matches for one tool. One that another beats is out, and where both kinds
   * remain the tool is mutating, with a warning.
   */
  public static <M> Optional<M> choose(
      String tool, List<M> matches, Function<M, Rule> rule, BiPredicate<M, M> beats) {
    List<M> unbeaten =
        matches.stream().filter(m -> matches.stream().noneMatch(o -> beats.test(o, m))).toList();
    List<M> best = unbeaten.isEmpty() ? matches : unbeaten;
    Optional<M> write =
        best.stream().filter(m -> rule.apply(m).kind() == Rule.Kind.MUTATING).findFirst();
    Optional<M> read =
        best.stream().filter(m -> rule.apply(m).kind() == Rule.Kind.READ_ONLY).findFirst();
    if (write.isPresent() && read.isPresent()) {
      Log.warnOnce(
          ("%s matches both the mutating rule %s and the read-only rule %s, and is treated as"
                  + " mutating. Make one of them narrower.")
              .formatted(tool, rule.apply(write.get()), rule.apply(read.get())));
    }
    return write.or(() -> read);
  }

  /**
   * The options of a tool that goes by any of these names, or by the one that its {@code name}
   * option gives it. They count as matched from now on.
   */
  public ToolOptions options(List<String> toolNames) {
    if (settings.isEmpty()) {
      return ToolOptions.NONE;
    }
    List<String> all = new ArrayList<>(toolNames);
    String renamed = value(settingsFor(all), ToolSetting.NAME);
    if (renamed != null) {
      all.add(renamed);
    }
    if (names.size() < MAX_NAMES) {
      names.addAll(all);
    }
    List<ToolSetting> found = settingsFor(all);
    matched.addAll(found);
    if (found.isEmpty()) {
      return ToolOptions.NONE;
    }
    return new ToolOptions(
        value(found, Setting.MODE),
        renamed,
        value(found, ToolSetting.IDEMPOTENT),
        value(found, ToolSetting.MATCH_ARGUMENTS),
        value(found, ToolSetting.DEDUPE),
        requireNonNullElse(value(found, Setting.NOT_APPLIED_ON), Set.of()),
        value(found, ToolSetting.TRANSACTIONAL),
        value(found, ToolSetting.PROBE),
        value(found, Setting.MAX_ATTEMPTS),
        value(found, Setting.BUDGET),
        value(found, Setting.SCOPE_FROM),
        value(found, Setting.REPEAT_LIMIT),
        value(found, Setting.META_KEYS),
        value(found, ToolSetting.KEY),
        requireNonNullElse(value(found, ToolSetting.INCIDENTAL), List.of()));
  }

  Stream<ScopeFrom> scopeSources() {
    return settings.stream()
        .flatMap(setting -> Stream.ofNullable(value(List.of(setting), Setting.SCOPE_FROM)));
  }

  /** The class names in each tool's {@code not-applied-on}, with the setting that gives them. */
  Map<String, String> errorClasses() {
    Map<String, String> found = new HashMap<>();
    for (ToolSetting setting : settings) {
      Set<String> classes = value(List.of(setting), Setting.NOT_APPLIED_ON);
      if (classes != null) {
        classes.forEach(name -> found.putIfAbsent(name, setting.describe()));
      }
    }
    return found;
  }

  /** Whether some tool has this mode for itself. */
  public boolean setsMode(Settings.Mode mode) {
    return settings.stream().anyMatch(setting -> value(List.of(setting), Setting.MODE) == mode);
  }

  /**
   * A sentence for each rule and tool setting that has met no tool.
   *
   * @param when words that follow "matched nothing"
   */
  public List<String> unmatched(String when) {
    List<String> lines = new ArrayList<>();
    for (Rule rule : rules) {
      if (!matched.contains(rule)) {
        lines.add(
            "The rule %s in %s matched nothing %s. %s"
                .formatted(rule, rule.key(), when, advice(rule)));
      }
    }
    for (ToolSetting setting : settings) {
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

  private List<ToolSetting> settingsFor(List<String> toolNames) {
    return settings.stream().filter(s -> toolNames.stream().anyMatch(s::isFor)).toList();
  }

  private static <T> @Nullable T value(List<ToolSetting> found, Setting<T> option) {
    for (ToolSetting setting : found) {
      if (setting.option().equals(option)) {
        return setting.assignment().parseAs(option);
      }
    }
    return null;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ToolRules that
        && rules.equals(that.rules)
        && settings.equals(that.settings);
  }

  @Override
  public int hashCode() {
    return rules.hashCode();
  }
}
