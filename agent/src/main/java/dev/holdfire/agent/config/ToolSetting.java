package dev.holdfire.agent.config;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/**
 * One {@code holdfire.tool.<name>.<option>} as somebody set it.
 *
 * @param tool the name as written
 */
record ToolSetting(String tool, Setting<?> option, Assignment assignment) {
  static final String PREFIX = "tool.";
  private static final int MAX_SHOWN = 20;

  static final Setting<String> NAME = new Setting<>("name", "", ToolSetting::name);
  static final Setting<Boolean> IDEMPOTENT = flag("idempotent");
  static final Setting<Boolean> MATCH_ARGUMENTS = flag("match-arguments");
  static final Setting<Dedupe> DEDUPE =
      new Setting<>("dedupe", "", text -> Dedupe.parse(text, Durations::parse));
  static final Setting<Optional<Pattern>> NOT_APPLIED_WHEN =
      new Setting<>("not-applied-when", "", ToolSetting::pattern);
  static final Setting<Boolean> TRANSACTIONAL = flag("transactional");
  static final Setting<String> PROBE = new Setting<>("probe", "", ToolSetting::probe);
  static final Setting<String> PROBE_FOUND =
      new Setting<>("probe-found", "", ToolSetting::probePattern);
  static final Setting<String> PROBE_MISSING =
      new Setting<>("probe-missing", "", ToolSetting::probePattern);
  static final Setting<List<String>> KEY = new Setting<>("key", "", ToolSetting::paths);
  static final Setting<List<String>> INCIDENTAL =
      new Setting<>("incidental", "", ToolSetting::paths);
  static final Setting<List<String>> SHOW = new Setting<>("show", "", ToolSetting::shownPaths);

  /** Where one ends in another, as key-window does in a variable's name, the longer is first. */
  static final List<Setting<?>> OPTIONS =
      List.of(
          Setting.MODE,
          NAME,
          IDEMPOTENT,
          MATCH_ARGUMENTS,
          DEDUPE,
          Setting.KEY_WINDOW,
          Setting.WINDOW,
          Setting.ON_MISMATCH,
          Setting.WAIT,
          Setting.NOT_APPLIED_ON,
          NOT_APPLIED_WHEN,
          TRANSACTIONAL,
          PROBE,
          PROBE_FOUND,
          PROBE_MISSING,
          Setting.PROBE_SETTLE,
          Setting.PROBE_EVERY,
          Setting.MAX_ATTEMPTS,
          Setting.BUDGET,
          Setting.SCOPE_FROM,
          Setting.REPEAT_LIMIT,
          Setting.EVIDENCE,
          Setting.META_KEYS,
          KEY,
          SHOW,
          INCIDENTAL);

  private static final String JAVA_NAME =
      "\\p{javaJavaIdentifierStart}\\p{javaJavaIdentifierPart}*";

  /** A variable's name cannot hold a dot or a dash, so there only letters and digits count. */
  boolean isFor(String name) {
    return assignment.isVariable()
        ? Spelling.loose(tool).equals(Spelling.loose(name))
        : tool.replace('$', '.').equalsIgnoreCase(name.replace('$', '.'));
  }

  /** As a message names it. */
  String describe() {
    return assignment.isVariable()
        ? assignment.place()
        : "holdfire." + PREFIX + tool + "." + option.key() + " in " + assignment.place();
  }

  private static Setting<Boolean> flag(String key) {
    return new Setting<>(key, "", Setting.oneOf(true, false));
  }

  private static String name(String text) {
    if (text.isEmpty()) {
      throw new IllegalArgumentException("give a name, as in create_ticket");
    }
    return text;
  }

  /** An empty pattern would be found in every text. */
  private static Optional<Pattern> pattern(String text) {
    try {
      return text.isEmpty() ? Optional.empty() : Optional.of(Pattern.compile(text));
    } catch (PatternSyntaxException bad) {
      throw new IllegalArgumentException(
          "give a regular expression (" + bad.getDescription() + ")", bad);
    }
  }

  private static String probePattern(String text) {
    pattern(Objects.requireNonNull(ReadToolProbe.filledIn(text, argument -> "value")));
    return text;
  }

  private static String probe(String text) {
    if (!text.isEmpty() && !text.matches(JAVA_NAME + "|" + ReadToolProbe.PREFIX + "\\s*\\S.*")) {
      throw new IllegalArgumentException(
          "give the name of a method of the tool's class, or in the gateway tool:<read tool>");
    }
    return text;
  }

  private static List<String> paths(String text) {
    List<String> paths = Setting.items(text);
    paths.forEach(PathSyntax::steps);
    return paths;
  }

  private static List<String> shownPaths(String text) {
    List<String> paths = paths(text);
    if (paths.size() > MAX_SHOWN) {
      throw new IllegalArgumentException("name at most " + MAX_SHOWN + " arguments");
    }
    return paths;
  }
}
