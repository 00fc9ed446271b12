package dev.holdfire.agent.config;

import static java.util.Objects.requireNonNullElse;

import dev.holdfire.agent.log.Log;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the settings say of single tools. Reading it changes nothing. */
public final class ToolRules {
  private final List<Rule> rules;
  private final List<ToolSetting> settings;
  private final @Nullable File file;
  private final boolean namesTypes;
  private final boolean namesJdkTypes;
  private final RuleUsage usage = new RuleUsage(this);

  /** The settings file, and whether it sets anything but rules. */
  record File(String path, boolean hasOtherSettings) {}

  /** The settings are in order of precedence. */
  ToolRules(List<Rule> rules, List<ToolSetting> settings, @Nullable File file) {
    this.file = file;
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

  /** Whether {@link RuleUsage#unmatched} could have anything to say. */
  public boolean mayBeUnmatched() {
    return !isEmpty() || file != null;
  }

  @Nullable File file() {
    return file;
  }

  /** The {@code tool:} rules that match this name. */
  public List<Rule> rulesForTool(String name) {
    return rules.stream().filter(r -> r.form() == Rule.Form.TOOL && r.matchesName(name)).toList();
  }

  /** Where those who find tools note what has matched. */
  public RuleUsage usage() {
    return usage;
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
   * option gives it.
   */
  public ToolOptions options(List<String> toolNames) {
    if (settings.isEmpty()) {
      return ToolOptions.NONE;
    }
    List<ToolSetting> found = settingsFor(withNewName(toolNames));
    if (found.isEmpty()) {
      return ToolOptions.NONE;
    }
    return new ToolOptions(
        value(found, Setting.MODE),
        value(settingsFor(toolNames), ToolSetting.NAME),
        value(found, ToolSetting.IDEMPOTENT),
        value(found, ToolSetting.MATCH_ARGUMENTS),
        value(found, ToolSetting.DEDUPE),
        value(found, Setting.ON_MISMATCH),
        value(found, Setting.WAIT),
        requireNonNullElse(value(found, Setting.NOT_APPLIED_ON), Set.of()),
        requireNonNullElse(value(found, ToolSetting.NOT_APPLIED_WHEN), Optional.<Pattern>empty())
            .orElse(null),
        value(found, ToolSetting.TRANSACTIONAL),
        value(found, ToolSetting.PROBE),
        ReadToolProbe.of(
            value(found, ToolSetting.PROBE),
            value(found, ToolSetting.PROBE_FOUND),
            value(found, ToolSetting.PROBE_MISSING)),
        value(found, Setting.MAX_ATTEMPTS),
        value(found, Setting.BUDGET),
        value(found, Setting.SCOPE_FROM),
        value(found, Setting.REPEAT_LIMIT),
        value(found, Setting.EVIDENCE),
        value(found, Setting.META_KEYS),
        value(found, Setting.WINDOW),
        value(found, Setting.KEY_WINDOW),
        value(found, Setting.PROBE_SETTLE),
        value(found, Setting.PROBE_EVERY),
        value(found, ToolSetting.KEY),
        requireNonNullElse(value(found, ToolSetting.SHOW), List.of()),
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

  List<ToolSetting> settings() {
    return settings;
  }

  /** These names, and the one that a {@code name} option gives the tool. */
  List<String> withNewName(List<String> toolNames) {
    List<String> all = new ArrayList<>(toolNames);
    String renamed = value(settingsFor(all), ToolSetting.NAME);
    if (renamed != null) {
      all.add(renamed);
    }
    return all;
  }

  List<ToolSetting> settingsFor(List<String> toolNames) {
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
