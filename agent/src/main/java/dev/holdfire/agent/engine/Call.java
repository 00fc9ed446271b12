package dev.holdfire.agent.engine;

import dev.holdfire.Outcome;
import dev.holdfire.agent.heap.Held;
import dev.holdfire.agent.heap.RecentObjects;
import dev.holdfire.agent.identity.Digest;
import dev.holdfire.agent.ledger.Clock;
import dev.holdfire.agent.ledger.Entry;
import dev.holdfire.agent.ledger.SpanRef;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** One attempt at a tool, from its entry until its outcome is settled. */
public final class Call extends Frame implements Guard.Entered {
  private static final @Nullable Object[] NO_ARGUMENTS = {};

  final ToolMethod method;
  final Tool tool;
  Tallies tallies;

  /** The model's request that this attempt answers. */
  final @Nullable ToolRequest request;

  private final Clock clock;
  private final RecentObjects recent;

  // Every call sets these, so they are not volatile. Another thread gets the call only after they
  // are set, and may at worst see them a moment after they were dropped.
  private @Nullable Object receiver;
  private @Nullable Object[] arguments;
  private @Nullable String callersKey;
  private Attempt attempt;

  private volatile @Nullable WeakReference<Object> awaitedReceiver;
  private volatile @Nullable Held heldArguments;
  private volatile @Nullable Outcome reported;
  private volatile @Nullable Items items;
  private volatile @Nullable Effects nested;
  private volatile @Nullable CallSends sends;
  private @Nullable CallIdentity asDeclared;
  private volatile @Nullable CallIdentity identity;

  // The rest is set by admission and settlement. The body, and so any other thread, runs between.
  private Telemetry.@Nullable Span span;
  private Telemetry.@Nullable Scope spanScope;
  private @Nullable String duplicatedBy;
  long budgetStart;

  /** The ledger entry or receipt that this attempt met. */
  @Nullable Entry earlier;

  /** What a replay gives. */
  Held.@Nullable Box replay;

  /** Whether it owns a running entry in the ledger. */
  boolean claimed;

  @Nullable Claim claim;

  /** Its part in the transaction that was open on its thread as it began. */
  volatile @Nullable Enlistment enlistment;

  /** Changed under its monitor, which settlement takes. */
  InnerTransactions transactionsInside = InnerTransactions.NONE;

  /** Whether a twin was refused before it had an entry, by a proxy in front of it. */
  boolean twinRefused;

  /** The same call in another method of the same name, which this one runs inside. */
  @Nullable Call outerLayer;

  /** If so, returning normally does not make the call applied. */
  volatile boolean innerLayerInDoubt;

  /** Whether its result is an error that the framework can read. */
  volatile boolean failedSoftly;

  /** Whether a framework's transport failed under it, whatever the framework made of that. */
  volatile boolean lostInTransport;

  /** Whether it ended without an answer that says what happened. */
  boolean isLost;

  /** The lost write of its turn that forbids it. */
  Halts.@Nullable Halt halt;

  /** Whether the model has asked for it once too often. */
  boolean endsTurn;

  List<Receipts.Place> places = List.of();

  /** The frames that count it among their writes. */
  List<Effects> watchers = List.of();

  /** The nearest write around it, which is one of the watchers. */
  @Nullable Call outerWrite;

  /** What the ledger is to be told, should that have to wait. */
  Outcome outcome = Outcome.UNKNOWN;

  @Nullable Call nextUnrecorded;

  /** Whether running it again could make a duplicate, as far as Holdfire is to assume. */
  boolean forbidsRepeat;

  volatile @Nullable Pending<?> pending;

  /** Set if its body is that of a lazy tool, and runs before anybody has subscribed. */
  @Nullable Assembly assembly;

  Call(
      ToolMethod method,
      @Nullable Object receiver,
      @Nullable Object[] arguments,
      @Nullable Frame parent,
      Clock clock,
      RecentObjects recent) {
    super(parent, null, null);
    this.method = method;
    ToolRequest asking = ToolRequest.directlyAround(parent);
    this.request = asking != null && asking.isFor(method) ? asking : null;
    this.tool =
        request == null || method instanceof NamedTool
            ? method.tool()
            : request.named(method.tool());
    this.receiver = receiver;
    this.arguments = arguments;
    this.clock = clock;
    this.recent = recent;
    Tallies shared = Tallies.around(parent);
    this.tallies = shared != null ? shared : Strand.current().tallies();
    this.budgetStart = clock.now();
    this.attempt = Attempt.first(tool, InvocationIds.next(budgetStart), Decision.RUN_NEW);
  }

  public UUID id() {
    return attempt.id();
  }

  public int number() {
    return attempt.number();
  }

  public String key() {
    String key = callersKey;
    return key != null ? key : id().toString();
  }

  public Duration remaining() {
    return Duration.ofNanos(Math.max(0, tool.budget() - (clock.now() - budgetStart)));
  }

  public void report(Outcome outcome) {
    reported = outcome;
  }

  public synchronized void item(String id, Outcome outcome) {
    Items batch = items != null ? items : new Items();
    items = batch;
    batch.put(id, outcome);
    Claim own = claim;
    if (own != null && claimed) {
      own.noteItems(batch);
    }
  }

  /** Takes a decision, in place of any earlier one that did not stand. */
  void begin(Attempt decided, Telemetry telemetry) {
    Attempt shown = request == null ? decided : decided.withAsker(request.asker());
    if (span == null) {
      Call outer = nearest(Call.class, parent());
      span = telemetry.start(shown, arguments, outer == null ? null : outer.span, method.loader());
    } else {
      span.revise(shown, arguments);
    }
    duplicatedBy = Duplicates.source(this, decided);
    attempt = decided;
  }

  /** The attempt that the application means by this one: see {@link Assembly#subscribed}. */
  public Call meant() {
    Call subscribed = assembly == null ? null : assembly.subscribed;
    return subscribed != null ? subscribed : this;
  }

  /** Before admission: it is the same call, even if the arguments have been changed since. */
  void identifyAs(Call earlier) {
    asDeclared = scope.equals(earlier.scope) ? earlier.asDeclared : null;
  }

  /** Before admission: a lazy tool's body may have put this id into what it assembled. */
  void propose(Attempt assembled) {
    attempt = assembled;
  }

  /** Whether its body is known to have done more than describe work. */
  boolean hasActed() {
    return reported != null || items != null || sends != null || changedSomething();
  }

  /** A proxy that is withdrawn leaves its span to the implementation. */
  void takeSpanOf(Call proxy) {
    span = proxy.span;
    Telemetry.Scope open = proxy.spanScope;
    if (open != null) {
      open.closeIfInnermost();
    }
  }

  @Override
  void entered() {
    spanScope = span == null ? null : span.makeCurrent();
  }

  @Override
  void left() {
    if (spanScope != null) {
      spanScope.close();
      spanScope = null;
    }
  }

  void endSpan(@Nullable Object result, @Nullable Throwable error) {
    if (span != null) {
      span.end(attempt, duplicatedBy, outcome, result, error);
    }
  }

  void readKey() {
    callersKey = CallIdentity.callersKey(tool, arguments);
  }

  Attempt attempt() {
    return attempt;
  }

  /** As later attempts and stops should know it: with a first span to link to. */
  Attempt attemptForLinks() {
    Attempt now = attempt;
    return new Attempt(tool, now.id(), now.number(), now.decision(), firstSpan(), null);
  }

  @Nullable SpanRef firstSpan() {
    return attempt.firstSpan() != null || span == null ? attempt.firstSpan() : span.ref();
  }

  Telemetry.@Nullable Span span() {
    return span;
  }

  @Nullable Outcome reported() {
    return reported == null && failedSoftly ? Outcome.UNKNOWN : reported;
  }

  @Nullable Object receiver() {
    WeakReference<Object> weak = awaitedReceiver;
    return weak != null ? weak.get() : receiver;
  }

  @Nullable Object[] arguments() {
    return arguments;
  }

  boolean isIdentified() {
    return identity != null;
  }

  /** Taken once. A different method of the same name, nested in this call, is a call of its own. */
  CallIdentity identity() {
    CallIdentity known = identity;
    if (known != null) {
      return known;
    }
    CallIdentity declared =
        asDeclared != null
            ? asDeclared
            : CallIdentity.of(heldWithin(), tool, callersKey, receiver, arguments);
    asDeclared = declared;
    known = declared;
    for (Call outer = nearest(Call.class, parent());
        outer != null;
        outer = nearest(Call.class, outer.parent())) {
      if (outer.identity != null
          && Objects.requireNonNull(outer.asDeclared).digest().equals(declared.digest())) {
        if (outer.tool.signature().equals(tool.signature())) {
          known = new CallIdentity(outer.identity().digest(), declared.boundArguments());
          break;
        }
        known = declared.qualifiedBy(tool.signature());
        outerLayer = outerLayer != null ? outerLayer : outer;
      }
    }
    identity = known;
    return known;
  }

  /** An unclassified tool meets its repeats only in one conversation, else turn, else session. */
  private Object heldWithin() {
    if (tool.kind() != Tool.Kind.UNCLASSIFIED) {
      return scope;
    }
    ToolRequest asking = nearest(ToolRequest.class, parent());
    Object session = method instanceof NamedTool named ? named.session() : null;
    return List.of(
        scope,
        asking != null
            ? asking.turn.conversation
            : Digest.identityOf(session != null ? session : this));
  }

  /** Whether the ledger knows it. With {@code matchArguments=false}, only a key identifies it. */
  boolean isRecorded() {
    return tool.isWrite() && (tool.matchArguments() || callersKey != null);
  }

  /** Outside a retry, two calls that nothing identifies are never attempts of one. */
  boolean isCounted() {
    return !tool.isWrite() || isRecorded() || nearest(RetryAttempt.class, parent()) != null;
  }

  boolean hasKey() {
    return callersKey != null;
  }

  /** Whether a nested write or an item was applied or is in doubt. */
  boolean changedSomething() {
    Items batch = items;
    Effects effects = nested;
    return (effects != null && effects.changedSomething())
        || (batch != null && batch.changedSomething());
  }

  /** Settles the nested writes whose futures are complete. */
  void catchUpNested() {
    Effects effects = nested;
    if (effects != null) {
      effects.catchUp();
    }
  }

  /** What the writes inside it did. Made on demand, as most calls have none. */
  synchronized Effects nested() {
    Effects effects = nested != null ? nested : new Effects();
    nested = effects;
    return effects;
  }

  synchronized CallSends sends() {
    CallSends known = sends != null ? sends : new CallSends();
    sends = known;
    return known;
  }

  /** Whether the answer to this very write is known to have gone missing on the way. */
  boolean sawLoss() {
    CallSends known = sends;
    return innerLayerInDoubt || lostInTransport || (known != null && known.anyInDoubt());
  }

  /** Whether a write in doubt has gone without an answer, as opposed to failing with one. */
  boolean lostItsAnswer(@Nullable Throwable error) {
    return isCutOff(error)
        || sawLoss()
        || outcome == Outcome.PARTIAL
        || reported == Outcome.UNKNOWN
        || Errors.isServerError(error);
  }

  /** By a timeout, a cancellation or a lost connection. */
  boolean isCutOff(@Nullable Throwable error) {
    CallSends known = sends;
    return lostInTransport || Errors.isLoss(error) || (known != null && known.anyLost());
  }

  /** An unclassified tool leaves the holding to a write inside it, which has a probe or a key. */
  boolean defersToNestedWrite() {
    Effects effects = nested;
    return tool.kind() == Tool.Kind.UNCLASSIFIED
        && effects != null
        && !effects.outermostInDoubt().isEmpty();
  }

  Map<String, Outcome> items() {
    Items batch = items;
    return batch == null ? Map.of() : batch.snapshot();
  }

  Held heldArguments() {
    Held held = heldArguments;
    if (held == null) {
      Object[] given = arguments;
      held = given.length == 0 ? Held.NOTHING : recent.keep(given);
      heldArguments = held;
    }
    return held;
  }

  /** The receiver may refer to the future, which must be free to be collected. */
  void beginWaiting() {
    awaitedReceiver = new WeakReference<>(receiver);
    dropApplicationObjects();
  }

  /** Frames can outlive the body by far, and must not keep the application's objects. */
  void dropApplicationObjects() {
    receiver = null;
    arguments = NO_ARGUMENTS;
    replay = null;
  }

  WriteRecord describe(Outcome outcome, @Nullable Throwable error) {
    return new WriteRecord(
        tool.name(), id(), heldArguments(), outcome, items(), Errors.className(error));
  }

  /** Settles it now if its future is complete, since its callback may be behind the caller's. */
  void catchUp() {
    Pending<?> future = pending;
    if (future != null) {
      future.settleIfDone();
    }
  }
}
