package dev.holdfire.agent.engine.model;

import static java.util.stream.Collectors.joining;

import dev.holdfire.agent.config.Dedupe;
import dev.holdfire.agent.config.ScopeFrom;
import dev.holdfire.agent.config.Settings;
import dev.holdfire.agent.config.ToolOptions;
import dev.holdfire.agent.identity.FrameworkContexts;
import dev.holdfire.agent.ledger.ToolIdentity;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A tool's options, merged from its declaration and the settings. It names classes and holds none.
 *
 * @param name as people and spans call it
 * @param id what calls must share to be repeats: the declared name, else the signature
 * @param signature implementing class, method and parameter types
 * @param enforced false in observe mode
 * @param metaKeys the only keys of MCP's {@code _meta} that count, unless it is empty
 * @param probeEvery how often its probe is asked in the background, or zero for never
 */
public record Tool(
    String name,
    String id,
    String signature,
    Kind kind,
    boolean enforced,
    NamedArguments named,
    boolean matchArguments,
    long dedupe,
    boolean dedupesInTurn,
    Settings.OnMismatch onMismatch,
    long waitLimit,
    Duration window,
    Duration keyWindow,
    Set<String> notAppliedOn,
    boolean transactional,
    boolean hasProbe,
    Duration probeSettle,
    Duration probeEvery,
    int maxAttempts,
    long budget,
    ScopeFrom scopeFrom,
    int repeatLimit,
    Settings.EvidenceMode evidence,
    List<String> metaKeys) {

  public enum Kind {
    MUTATING,
    IDEMPOTENT,
    READ_ONLY,
    /** A framework's tool of which nothing says what it does. It is held cautiously. */
    UNCLASSIFIED
  }

  @Override
  public Settings.EvidenceMode evidence() {
    return Sight.isLost() ? Settings.EvidenceMode.OFF : evidence;
  }

  public boolean isWrite() {
    return kind != Kind.READ_ONLY;
  }

  /** The caller's key, if the arguments hold one. It runs none of the application's code. */
  public @Nullable String callersKey(@Nullable Object[] arguments) {
    return named.callersKey(name, arguments);
  }

  /** The values that {@code show} names, by their paths as written, each as a short text. */
  public Map<String, String> shown(@Nullable Object[] arguments) {
    return named.shown(name, arguments);
  }

  /** The arguments that identify a call. */
  @Nullable Object[] counted(@Nullable Object[] given, boolean hasKey) {
    return named.counted(
        name, metaKeys.isEmpty() ? given : FrameworkContexts.withMetaKeys(given, metaKeys), hasKey);
  }

  /** Whether an annotation, a rule or a hint says that it writes. */
  public boolean isDeclaredWrite() {
    return kind == Kind.MUTATING || kind == Kind.IDEMPOTENT;
  }

  /** Whether running it again after it may have had an effect could make a duplicate. */
  public boolean isUnsafeToRepeat() {
    return kind == Kind.MUTATING || kind == Kind.UNCLASSIFIED;
  }

  /** What tells its calls apart, in a form that a later deploy can be compared with. */
  public ToolIdentity identity() {
    return new ToolIdentity(
        name,
        id,
        signature,
        named.key().stream().map(ArgumentPath::position).collect(joining(",")),
        named.incidental().stream()
            .map(ArgumentPath::position)
            .distinct()
            .sorted()
            .collect(joining(",")),
        scopeFrom.givesScope() ? scopeFrom.source() + ":" + scopeFrom.key() : "");
  }

  /** No probe runs in observe mode, where it would change behaviour. */
  public boolean isProbedInBackground() {
    return hasProbe && enforced && !probeEvery.isZero();
  }

  public boolean hasParameters() {
    return !signature.endsWith("()");
  }

  /** Starts from the defaults in the settings. */
  public static final class Builder {
    private final String signature;
    private final List<ArgumentPath> incidental = new ArrayList<>();
    private final Set<String> notAppliedOn;
    private Kind kind;
    private Settings.Mode mode;
    private String name;
    private String id;
    private List<ArgumentPath> key = List.of();
    private List<ArgumentPath> show = List.of();
    private Duration window;
    private Duration keyWindow;
    private Duration probeSettle;
    private Duration probeEvery;
    private boolean matchArguments = true;
    private Dedupe dedupe = Dedupe.NEVER;
    private Settings.OnMismatch onMismatch;
    private Duration waitLimit;
    private boolean transactional;
    private boolean hasProbe;
    private int maxAttempts;
    private Duration budget;
    private ScopeFrom scopeFrom;
    private int repeatLimit;
    private Settings.EvidenceMode evidence;
    private List<String> metaKeys;

    public Builder(Settings settings, Kind kind, String methodName, String signature) {
      this.kind = kind;
      this.mode = settings.mode();
      this.signature = signature;
      this.name = methodName;
      this.id = "method " + signature;
      this.notAppliedOn = new HashSet<>(settings.notAppliedOn());
      this.window = settings.window();
      this.keyWindow = settings.keyWindow();
      this.probeSettle = settings.probeSettle();
      this.probeEvery = settings.probeEvery();
      this.maxAttempts = settings.maxAttempts();
      this.budget = settings.budget();
      this.onMismatch = settings.onMismatch();
      this.waitLimit = settings.waitLimit();
      this.scopeFrom = settings.scopeFrom();
      this.repeatLimit = settings.repeatLimit();
      this.evidence = settings.evidence();
      this.metaKeys = settings.metaKeys();
    }

    /** Starts from another tool, under the name by which a framework calls it. */
    public Builder(Settings settings, Tool tool, Kind kind, String name) {
      this(settings, kind, name, tool.signature);
      this.mode = tool.enforced ? Settings.Mode.ENFORCE : Settings.Mode.OBSERVE;
      this.id = tool.id;
      this.key = tool.named.key();
      this.incidental.addAll(tool.named.incidental());
      this.show = tool.named.show();
      this.window = tool.window;
      this.keyWindow = tool.keyWindow;
      this.probeSettle = tool.probeSettle;
      this.probeEvery = tool.probeEvery;
      this.matchArguments = tool.matchArguments;
      this.dedupe = new Dedupe(Duration.ofNanos(tool.dedupe), tool.dedupesInTurn);
      this.onMismatch = tool.onMismatch;
      this.waitLimit = Duration.ofNanos(tool.waitLimit);
      this.notAppliedOn.addAll(tool.notAppliedOn);
      this.transactional = tool.transactional;
      this.hasProbe = tool.hasProbe;
      this.maxAttempts = tool.maxAttempts;
      this.budget = Duration.ofNanos(tool.budget);
      this.scopeFrom = tool.scopeFrom;
      this.repeatLimit = tool.repeatLimit;
      this.evidence = tool.evidence;
      this.metaKeys = tool.metaKeys;
    }

    /** For people and spans. Unlike {@link #name}, it leaves the identity alone. */
    public Builder displayName(String shown) {
      name = shown;
      return this;
    }

    public Builder mode(Settings.Mode own) {
      mode = own;
      return this;
    }

    /** Applies all but the paths into arguments and the probe, which need the method. */
    public Builder with(ToolOptions options) {
      if (options.name() != null) {
        name(options.name());
      }
      if (options.idempotent() != null && kind != Kind.READ_ONLY) {
        kind =
            options.idempotent() ? Kind.IDEMPOTENT : kind == Kind.IDEMPOTENT ? Kind.MUTATING : kind;
      }
      mode = Objects.requireNonNullElse(options.mode(), mode);
      matchArguments = Objects.requireNonNullElse(options.matchArguments(), matchArguments);
      dedupe = Objects.requireNonNullElse(options.dedupe(), dedupe);
      window = Objects.requireNonNullElse(options.window(), window);
      keyWindow = Objects.requireNonNullElse(options.keyWindow(), keyWindow);
      probeSettle = Objects.requireNonNullElse(options.probeSettle(), probeSettle);
      probeEvery = Objects.requireNonNullElse(options.probeEvery(), probeEvery);
      onMismatch = Objects.requireNonNullElse(options.onMismatch(), onMismatch);
      waitLimit = Objects.requireNonNullElse(options.waitLimit(), waitLimit);
      notAppliedOn.addAll(options.notAppliedOn());
      transactional = Objects.requireNonNullElse(options.transactional(), transactional);
      maxAttempts = Objects.requireNonNullElse(options.maxAttempts(), maxAttempts);
      budget = Objects.requireNonNullElse(options.budget(), budget);
      scopeFrom = Objects.requireNonNullElse(options.scopeFrom(), scopeFrom);
      repeatLimit = Objects.requireNonNullElse(options.repeatLimit(), repeatLimit);
      evidence = Objects.requireNonNullElse(options.evidence(), evidence);
      metaKeys = Objects.requireNonNullElse(options.metaKeys(), metaKeys);
      return this;
    }

    public Builder name(String declared) {
      name = declared;
      id = "name " + declared;
      return this;
    }

    public Builder keyParameter(int index) {
      return key(List.of(ArgumentPath.whole(index)));
    }

    public Builder key(List<ArgumentPath> parts) {
      key = parts;
      return this;
    }

    public Builder show(List<ArgumentPath> paths) {
      show = paths;
      return this;
    }

    public Builder incidental(int index) {
      return incidental(ArgumentPath.whole(index));
    }

    public Builder incidental(ArgumentPath path) {
      incidental.add(path);
      return this;
    }

    public Builder matchArguments(boolean match) {
      matchArguments = match;
      return this;
    }

    public Builder dedupe(Dedupe when) {
      dedupe = when;
      return this;
    }

    public Builder notAppliedOn(String className) {
      notAppliedOn.add(className);
      return this;
    }

    public Builder transactional(boolean allEffectsInTransaction) {
      transactional = allEffectsInTransaction;
      return this;
    }

    public Builder withProbe() {
      hasProbe = true;
      return this;
    }

    public Builder maxAttempts(int count) {
      maxAttempts = count;
      return this;
    }

    public Builder budget(Duration duration) {
      budget = duration;
      return this;
    }

    public Tool build() {
      return new Tool(
          name,
          id,
          signature,
          kind,
          mode == Settings.Mode.ENFORCE,
          new NamedArguments(key, List.copyOf(incidental), show),
          matchArguments,
          dedupe.time().toNanos(),
          dedupe.isWithinTurn(),
          onMismatch,
          waitLimit.toNanos(),
          window,
          keyWindow,
          Set.copyOf(notAppliedOn),
          transactional,
          hasProbe,
          probeSettle,
          probeEvery,
          maxAttempts,
          budget.toNanos(),
          scopeFrom,
          repeatLimit,
          evidence,
          metaKeys);
    }
  }
}
