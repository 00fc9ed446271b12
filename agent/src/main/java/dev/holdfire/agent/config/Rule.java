package dev.holdfire.agent.config;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One entry of {@code holdfire.mutating} or {@code holdfire.read-only}. */
public final class Rule {
  private static final int MAX_RULES = 10_000;
  private static final String TOOL = "tool:";
  private static final String API = "dev.holdfire.";
  private static final String NAME = "[\\p{javaJavaIdentifierPart}*&&\\P{Cc}]";
  private static final Pattern ENTRY =
      Pattern.compile("(?i)(?:tool:\\s*+)?(?:[^,\\s(]++|\\([^)]*+\\)?)++");
  private static final Pattern JAVA =
      Pattern.compile("((?:%1$s++\\.)*+%1$s++)(?:#(%1$s++)(?:\\(([^()]*)\\))?)?".formatted(NAME));

  private final Kind kind;
  private final String text;
  private final Form form;
  private final Glob type;
  private final Glob name;
  private final @Nullable List<Glob> parameters;

  public enum Kind {
    MUTATING,
    READ_ONLY
  }

  public enum Form {
    /** {@code com.acme.Tools}, which covers what an annotation on that type would. */
    TYPE,
    /** {@code com.acme.Tools#create*}. */
    METHOD,
    /** {@code tool:create_ticket}. */
    TOOL
  }

  private Rule(
      Kind kind, String text, Form form, Glob type, Glob name, @Nullable List<Glob> parameters) {
    this.kind = kind;
    this.text = text;
    this.form = form;
    this.type = type;
    this.name = name;
    this.parameters = parameters;
  }

  static List<Rule> parseAll(Kind kind, String list) {
    List<Rule> rules = new ArrayList<>();
    for (Matcher entry = ENTRY.matcher(Spelling.composed(list)); entry.find(); ) {
      if (rules.size() == MAX_RULES) {
        throw new IllegalArgumentException("list at most " + MAX_RULES + " rules, and use *");
      }
      rules.add(parse(kind, entry.group().replaceAll("^[\"']|[\"']$", "")));
    }
    return List.copyOf(rules);
  }

  private static Rule parse(Kind kind, String text) {
    if (text.regionMatches(true, 0, TOOL, 0, TOOL.length()) && text.length() > TOOL.length()) {
      Glob tool = new Glob(text.substring(TOOL.length()).strip());
      return new Rule(kind, text, Form.TOOL, Glob.ANY, tool, null);
    }
    Matcher parts = JAVA.matcher(text);
    // A lone word is more likely a tool's name than a class without a package.
    if (!parts.matches() || !(text.contains("#") || text.contains("."))) {
      throw new IllegalArgumentException(
          "write \"%s\" like com.acme.Tools#create*, com.acme.Tools or tool:create_ticket"
              .formatted(Secrets.shown(text)));
    }
    Glob type = new Glob(parts.group(1));
    return parts.group(2) == null
        ? new Rule(kind, text, Form.TYPE, type, Glob.ANY, null)
        : new Rule(kind, text, Form.METHOD, type, new Glob(parts.group(2)), types(parts.group(3)));
  }

  private static @Nullable List<Glob> types(@Nullable String list) {
    return list == null
        ? null
        : Setting.items(list.replace("...", "[]")).stream().map(Glob::new).toList();
  }

  public Kind kind() {
    return kind;
  }

  public Form form() {
    return form;
  }

  /** A pattern reaches a type of the JDK only if it names the JDK's packages itself. */
  public boolean matchesType(String binaryName) {
    return form != Form.TOOL
        && type.matches(binaryName)
        && (namesJdkTypes() || !binaryName.startsWith("java."))
        && !isHoldfire(binaryName);
  }

  /**
   * The API and the agent's class loader lie on the class path, and the guard itself calls them.
   */
  private static boolean isHoldfire(String binaryName) {
    return binaryName.startsWith("dev.holdfire.agent.")
        || (binaryName.startsWith(API) && binaryName.indexOf('.', API.length()) < 0);
  }

  boolean namesJdkTypes() {
    return type.text().startsWith("java.");
  }

  /** The name of a method, or for a {@link Form#TOOL} that of a tool. */
  public boolean matchesName(String candidate) {
    return name.matches(candidate);
  }

  /** Whether the name is written out, with no {@code *}. */
  public boolean hasWholeName() {
    return name.isLiteral();
  }

  /** A type may be written without its package. */
  public boolean matchesParameters(List<String> actual) {
    List<Glob> written = parameters;
    return written == null
        || (written.size() == actual.size()
            && IntStream.range(0, actual.size())
                .allMatch(i -> fits(written.get(i), actual.get(i))));
  }

  private static boolean fits(Glob written, String type) {
    return written.matches(type) || new Glob("*." + written.text()).matches(type);
  }

  /** Of two rules that match one method: whether this one says more about which method. */
  public boolean hasNarrowerNameThan(Rule other) {
    if (name.equals(other.name)) {
      return (parameters != null && other.parameters == null)
          || (form == Form.METHOD && other.form == Form.TYPE);
    }
    return name.isNarrowerThan(other.name);
  }

  /** The name decides, and then the class. */
  public boolean isNarrowerThan(Rule other) {
    return hasNarrowerNameThan(other)
        || (name.equals(other.name)
            && !other.hasNarrowerNameThan(this)
            && type.isNarrowerThan(other.type));
  }

  /** The setting that lists it. */
  public String key() {
    return kind == Kind.MUTATING ? "holdfire.mutating" : "holdfire.read-only";
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Rule rule && kind == rule.kind && text.equals(rule.text);
  }

  @Override
  public int hashCode() {
    return text.hashCode();
  }

  @Override
  public String toString() {
    return text;
  }
}
