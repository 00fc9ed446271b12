package dev.holdfire.agent.config;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The settings in force. They do not change while the JVM runs. */
public record Settings(
    Mode mode,
    int maxAttempts,
    Duration budget,
    Duration window,
    Duration keyWindow,
    Set<String> notAppliedOn,
    AfterWrite afterWrite,
    boolean captureContent,
    Duration probeSettle,
    Duration probeEvery,
    LedgerLocation ledger,
    Duration lease,
    Duration keepExpired,
    long memory,
    Unclassified unclassified,
    OnDoubt onDoubt,
    OnMismatch onMismatch,
    Duration waitLimit,
    UrlPatterns readOnlyUrls,
    ScopeFrom scopeFrom,
    int repeatLimit,
    EvidenceMode evidence,
    boolean messageRequests,
    List<String> requestHeaders,
    List<String> metaKeys,
    LogTarget log,
    boolean debug,
    List<IntegrationName> switchedOff,
    ToolRules tools) {

  private static final Duration DEFAULT_WINDOW = Setting.WINDOW.defaultValue();

  public enum Mode {
    ENFORCE,
    OBSERVE,
    OFF
  }

  /** How a framework's tool is held when nothing says what it does. */
  public enum Unclassified {
    CAUTIOUS,
    MUTATING,
    OBSERVE
  }

  /** What a lost answer halts for the rest of its turn. */
  public enum OnDoubt {
    CALL,
    TOOL,
    TURN
  }

  /** What becomes of a write that may be an earlier run's call in other words. */
  public enum OnMismatch {
    /** It depends on who asks, and on how the earlier run ended. */
    AUTO,
    REFUSE,
    RUN
  }

  /** When a write that throws, and has left no trace, counts as not applied. */
  public enum EvidenceMode {
    /** If it was seen doing something harmless. */
    OBSERVED,
    /** Always, since all its effects leave the JVM. */
    COMPLETE,
    /** Only if it says so. */
    OFF
  }

  public enum LogTarget {
    STDERR,
    /** The application's SLF4J. */
    APPLICATION
  }

  public enum AfterWrite {
    STOP,
    REPLAY
  }

  /**
   * Reads all places, the first of which wins.
   *
   * @throws SettingsException if a setting in any of them is bad
   */
  public static Settings read(
      String agentArguments, Properties systemProperties, Map<String, String> environment) {
    return of(new SettingsReader(agentArguments, systemProperties, environment));
  }

  /** The same for the MCP gateway, whose ledger must outlast it, since hosts restart it. */
  public static Settings readForGateway(
      String arguments, Properties systemProperties, Map<String, String> environment) {
    SettingsReader given = new SettingsReader(arguments, systemProperties, environment);
    given.addDefault(Setting.LEDGER, "sqlite:" + LedgerLocation.ofGateway(environment).address());
    return of(given);
  }

  private static Settings of(SettingsReader given) {
    return new Settings(
        given.get(Setting.MODE),
        given.get(Setting.MAX_ATTEMPTS),
        given.get(Setting.BUDGET),
        given.get(Setting.WINDOW),
        given.get(Setting.KEY_WINDOW),
        given.get(Setting.NOT_APPLIED_ON),
        given.get(Setting.AFTER_WRITE),
        given.get(Setting.CAPTURE_CONTENT),
        given.get(Setting.PROBE_SETTLE),
        given.get(Setting.PROBE_EVERY),
        given.get(Setting.LEDGER),
        given.get(Setting.LEASE),
        given.get(Setting.KEEP_EXPIRED),
        given.get(Setting.MEMORY),
        given.get(Setting.UNCLASSIFIED),
        given.get(Setting.ON_DOUBT),
        given.get(Setting.ON_MISMATCH),
        given.get(Setting.WAIT),
        given.get(Setting.READ_ONLY_URLS),
        given.get(Setting.SCOPE_FROM),
        given.get(Setting.REPEAT_LIMIT),
        given.get(Setting.EVIDENCE),
        given.get(Setting.MESSAGE_REQUESTS),
        given.get(Setting.REQUEST_HEADERS),
        given.get(Setting.META_KEYS),
        given.get(Setting.LOG),
        given.get(Setting.DEBUG),
        IntegrationName.switchedOff(given),
        given.toolRules());
  }

  /**
   * The {@code holdfire.tool.<name>.*} settings of a tool. It searches them all, so keep the
   * answer.
   */
  public ToolOptions toolOptions(String toolName) {
    return tools.options(List.of(toolName));
  }

  /** What {@code tool:} rules make of this name, or null. */
  public Rule.@Nullable Kind ruleForTool(String toolName) {
    return ToolRules.choose(
            "The tool " + toolName, tools.rulesForTool(toolName), r -> r, Rule::isNarrowerThan)
        .map(Rule::kind)
        .orElse(null);
  }

  /** Every value of {@code scope-from} that is in force, for all tools or for one. */
  public List<ScopeFrom> scopeSources() {
    return Stream.concat(Stream.of(scopeFrom), tools.scopeSources()).distinct().toList();
  }

  /** Every class name in a {@code not-applied-on}, with the setting that gives it. */
  public Map<String, String> errorClasses() {
    Map<String, String> found = tools.errorClasses();
    notAppliedOn.forEach(name -> found.put(name, Assignment.PREFIX + Setting.NOT_APPLIED_ON.key()));
    return found;
  }

  /** The window for a call that is settled: {@code forever} is for unkeyed calls in doubt alone. */
  public Duration settledWindow() {
    return settled(window);
  }

  public static Duration settled(Duration window) {
    return window.equals(Durations.FOREVER) ? DEFAULT_WINDOW : window;
  }
}
