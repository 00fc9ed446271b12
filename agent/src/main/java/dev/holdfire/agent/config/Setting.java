package dev.holdfire.agent.config;

import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * One option. Its parser throws an {@link IllegalArgumentException} whose message is the fix.
 *
 * @param key without the {@code holdfire.} prefix
 */
record Setting<T>(String key, String defaultText, Function<String, T> parser) {
  static final Setting<Settings.Mode> MODE =
      new Setting<>("mode", "enforce", oneOf(Settings.Mode.values()));
  static final Setting<List<Rule>> MUTATING =
      new Setting<>("mutating", "", text -> Rule.parseAll(Rule.Kind.MUTATING, text));
  static final Setting<List<Rule>> READ_ONLY =
      new Setting<>("read-only", "", text -> Rule.parseAll(Rule.Kind.READ_ONLY, text));
  static final Setting<Integer> MAX_ATTEMPTS = new Setting<>("max-attempts", "3", Setting::count);
  static final Setting<Duration> BUDGET = new Setting<>("budget", "30s", Durations::parsePositive);
  static final Setting<Duration> WINDOW = new Setting<>("window", "10m", Setting::window);
  static final Setting<Duration> KEY_WINDOW = new Setting<>("key-window", "24h", Setting::window);
  static final Setting<Set<String>> NOT_APPLIED_ON =
      new Setting<>("not-applied-on", "", Setting::classNames);
  static final Setting<Settings.AfterWrite> AFTER_WRITE =
      new Setting<>("after-write", "stop", oneOf(Settings.AfterWrite.values()));
  static final Setting<Boolean> CAPTURE_CONTENT =
      new Setting<>("capture-content", "false", oneOf(true, false));
  static final Setting<Duration> PROBE_SETTLE =
      new Setting<>("probe.settle", "10s", Durations::parse);
  static final Setting<Duration> PROBE_EVERY = new Setting<>("probe.every", "off", Setting::period);
  static final Setting<LedgerLocation> LEDGER =
      new Setting<>("ledger", "memory", LedgerLocation::parse);
  static final Setting<Duration> KEEP_EXPIRED =
      new Setting<>("keep-expired", "30d", Setting::retention);
  static final Setting<Duration> LEASE = new Setting<>("lease", "30s", Setting::lease);
  static final Setting<Long> MEMORY =
      new Setting<>("memory", "", text -> text.isEmpty() ? defaultMemory() : Sizes.parse(text));
  static final Setting<Settings.Unclassified> UNCLASSIFIED =
      new Setting<>("unclassified", "cautious", oneOf(Settings.Unclassified.values()));
  static final Setting<Settings.OnDoubt> ON_DOUBT =
      new Setting<>("on-doubt", "tool", oneOf(Settings.OnDoubt.values()));
  static final Setting<Settings.OnMismatch> ON_MISMATCH =
      new Setting<>("on-mismatch", "auto", oneOf(Settings.OnMismatch.values()));
  static final Setting<Duration> WAIT = new Setting<>("wait", "0s", Durations::parse);
  static final Setting<UrlPatterns> READ_ONLY_URLS =
      new Setting<>("read-only-urls", "", UrlPatterns::parse);
  static final Setting<ScopeFrom> SCOPE_FROM = new Setting<>("scope-from", "", ScopeFrom::parse);
  static final Setting<Integer> REPEAT_LIMIT =
      new Setting<>("repeat-limit", "21", Setting::repeats);
  static final Setting<Settings.EvidenceMode> EVIDENCE =
      new Setting<>("evidence", "observed", oneOf(Settings.EvidenceMode.values()));
  static final Setting<Boolean> MESSAGE_REQUESTS =
      new Setting<>("message-requests", "true", oneOf(true, false));
  static final Setting<List<String>> REQUEST_HEADERS =
      new Setting<>("request-headers", "Idempotency-Key", Setting::headerNames);
  static final Setting<List<String>> META_KEYS = new Setting<>("meta-keys", "", Setting::items);
  static final Setting<Settings.LogTarget> LOG =
      new Setting<>("log", "stderr", oneOf(Settings.LogTarget.values()));
  static final Setting<Boolean> DEBUG = new Setting<>("debug", "false", oneOf(true, false));
  static final Setting<String> CONFIG = new Setting<>("config", "", text -> text);

  static final List<Setting<?>> ALL =
      List.of(
          MODE,
          MUTATING,
          READ_ONLY,
          MAX_ATTEMPTS,
          BUDGET,
          WINDOW,
          KEY_WINDOW,
          NOT_APPLIED_ON,
          AFTER_WRITE,
          CAPTURE_CONTENT,
          PROBE_SETTLE,
          PROBE_EVERY,
          LEDGER,
          LEASE,
          KEEP_EXPIRED,
          MEMORY,
          UNCLASSIFIED,
          ON_DOUBT,
          ON_MISMATCH,
          WAIT,
          READ_ONLY_URLS,
          SCOPE_FROM,
          REPEAT_LIMIT,
          EVIDENCE,
          MESSAGE_REQUESTS,
          REQUEST_HEADERS,
          META_KEYS,
          LOG,
          DEBUG,
          CONFIG);

  private static final Pattern CLASS_NAME =
      Pattern.compile("[\\p{L}_$][\\p{L}\\p{N}_$]*(\\.[\\p{L}_$][\\p{L}\\p{N}_$]*)*");

  T defaultValue() {
    return parser.apply(defaultText);
  }

  @SafeVarargs
  static <T> Function<String, T> oneOf(T... choices) {
    return text -> {
      for (T choice : choices) {
        if (choice.toString().equalsIgnoreCase(text)) {
          return choice;
        }
      }
      throw new IllegalArgumentException(
          Arrays.stream(choices)
              .map(choice -> choice.toString().toLowerCase(Locale.ROOT))
              .collect(Collectors.joining(" or ", "use ", "")));
    };
  }

  /** The items of a list, without the quotes that some people put around each. */
  static List<String> items(String text) {
    return Arrays.stream(text.split("[,\\s\"']+")).filter(item -> !item.isEmpty()).toList();
  }

  static String headerName(String text) {
    if (!text.matches("[\\w!#$%&*+.^|~-]+")) {
      throw new IllegalArgumentException("use the name of an HTTP header, such as X-Request-Key");
    }
    return text;
  }

  private static List<String> headerNames(String text) {
    return items(text).stream().map(Setting::headerName).toList();
  }

  private static long defaultMemory() {
    return Math.min(64_000_000, Runtime.getRuntime().maxMemory() / 10);
  }

  private static int count(String text) {
    if (!text.matches("0*[1-9]\\d{0,8}")) {
      throw new IllegalArgumentException("use a whole number from 1 to 999999999");
    }
    return Integer.parseInt(text);
  }

  private static int repeats(String text) {
    if (!text.matches("0*([2-9]|[1-9]\\d{1,8})")) {
      throw new IllegalArgumentException("use a whole number from 2 to 999999999");
    }
    return Integer.parseInt(text);
  }

  private static Duration retention(String text) {
    return text.equalsIgnoreCase("forever") ? Durations.FOREVER : Durations.parse(text);
  }

  private static Duration lease(String text) {
    Duration lease = Durations.parse(text);
    if (lease.compareTo(Duration.ofSeconds(1)) < 0) {
      throw new IllegalArgumentException("use 1s or more, such as 30s");
    }
    return lease;
  }

  /** Zero is never. */
  private static Duration period(String text) {
    try {
      return text.isEmpty() || text.equalsIgnoreCase("off") ? Duration.ZERO : Durations.parse(text);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(e.getMessage() + ", or use off", e);
    }
  }

  private static Duration window(String text) {
    try {
      return text.equalsIgnoreCase("forever") ? Durations.FOREVER : Durations.parsePositive(text);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(e.getMessage() + ", or use forever", e);
    }
  }

  private static Set<String> classNames(String text) {
    Set<String> names = Set.copyOf(items(text));
    // A simple name would match nothing, in silence.
    if (!names.stream()
        .allMatch(name -> name.contains(".") && CLASS_NAME.matcher(name).matches())) {
      throw new IllegalArgumentException(
          "list full class names with commas between, as in java.net.ConnectException");
    }
    return names;
  }
}
