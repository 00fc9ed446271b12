package dev.holdfire.agent.engine.call;

import dev.holdfire.Outcome;
import dev.holdfire.agent.config.ScopeFrom;
import dev.holdfire.agent.engine.evidence.Items;
import dev.holdfire.agent.engine.evidence.Observations;
import dev.holdfire.agent.engine.frame.FailureCounts;
import dev.holdfire.agent.engine.frame.Frame;
import dev.holdfire.agent.engine.frame.Requester;
import dev.holdfire.agent.engine.frame.Tick;
import dev.holdfire.agent.engine.journal.Claim;
import dev.holdfire.agent.engine.journal.Journal;
import dev.holdfire.agent.engine.journal.RecordedSuccess;
import dev.holdfire.agent.engine.model.Attempt;
import dev.holdfire.agent.engine.model.CallIdentity;
import dev.holdfire.agent.engine.model.CallSpan;
import dev.holdfire.agent.engine.model.Conclusion;
import dev.holdfire.agent.engine.model.Decision;
import dev.holdfire.agent.engine.model.Errors;
import dev.holdfire.agent.engine.model.Evidence;
import dev.holdfire.agent.engine.model.InvocationIds;
import dev.holdfire.agent.engine.model.Telemetry;
import dev.holdfire.agent.engine.model.Tool;
import dev.holdfire.agent.engine.model.TransactionOutcome;
import dev.holdfire.agent.engine.model.WriteRecord;
import dev.holdfire.agent.engine.policy.Decisions;
import dev.holdfire.agent.engine.policy.Halts;
import dev.holdfire.agent.engine.signal.Pending;
import dev.holdfire.agent.engine.tool.CallInputs;
import dev.holdfire.agent.engine.tool.ToolMethod;
import dev.holdfire.agent.identity.Digest;
import dev.holdfire.agent.ledger.Clock;
import dev.holdfire.agent.ledger.Origin;
import dev.holdfire.agent.ledger.SpanRef;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * One attempt at a tool, from its entry until its outcome is settled. It holds the state, and
 * decides nothing.
 */
public final class Call extends Surrounding implements Entered, Telemetry.Subject {
  private final ToolMethod method;
  private final Tool tool;
  private final @Nullable Asking asking;
  private final CallInputs inputs;
  private final CallSpan span = new CallSpan();
  private final Clock clock;
  private final Journal journal;
  private final long enteredAt;

  // These are set before the body runs or under the call's lock, and so need not be volatile.
  private FailureCounts counts;
  private Attempt attempt;
  private boolean isShown;
  private @Nullable Admitted admitted;
  private Conclusion conclusion = Conclusion.OPEN;
  private @Nullable CallIdentity earlierIdentity;
  private boolean twinRefused;
  private @Nullable LazyBodyRun bodyRun;
  private @Nullable RunComparison comparison;
  private @Nullable Runnable whenCommitted;

  /** Settlement reads this directly, where it may have no stack left for a method. */
  @Nullable HeldClaim heldClaim;

  // Most calls need none of these, so each is made on demand.
  private volatile @Nullable Identification identification;
  private volatile @Nullable Observations observations;
  private volatile @Nullable Effects nested;
  private volatile @Nullable Watchers watchers;
  private volatile @Nullable TransactionPart transaction;
  private volatile @Nullable Pending<?> pending;

  Call(ToolMethod method, CallInputs inputs, @Nullable Frame parent, Clock clock, Journal journal) {
    super(parent, callerOf(parent), null);
    this.method = method;
    this.asking = Asking.answeredBy(method, parent);
    this.tool = asking == null ? method.tool() : asking.toolFor(method);
    this.inputs = inputs;
    this.clock = clock;
    this.journal = journal;
    this.counts = FailureCounts.forCallIn(parent);
    this.enteredAt = clock.now();
    this.attempt = Attempt.first(tool, InvocationIds.next(enteredAt), Decision.RUN_NEW);
  }

  /** The nearest open call: the frame itself, or one around it. */
  public static @Nullable Call nearestTo(@Nullable Frame frame) {
    return nearest(Call.class, frame);
  }

  // What the application sees, through Invocation.

  public UUID id() {
    return attempt.id();
  }

  public int number() {
    return attempt.number();
  }

  public String key() {
    String key = inputs.callersKey();
    return key != null ? key : id().toString();
  }

  public Duration remaining() {
    return Duration.ofNanos(Math.max(0, tool.budget() - (clock.now() - admitted().budgetStart())));
  }

  public void report(Outcome outcome) {
    observations().report(outcome);
  }

  public synchronized void item(String id, Outcome outcome) {
    Items batch = observations().items();
    batch.put(id, outcome);
    if (heldClaim != null) {
      journal.noteItems(heldClaim.claim, batch);
    }
  }

  /** The attempt that the application means by this one: a lazy body's is its subscription's. */
  public Call meant() {
    Call subscribed = bodyRun == null ? null : bodyRun.latestSubscription();
    return subscribed != null ? subscribed : this;
  }

  // What it is.

  public Tool tool() {
    return tool;
  }

  public ToolMethod method() {
    return method;
  }

  public CallInputs inputs() {
    return inputs;
  }

  /** The model's request for a tool that this attempt answers. */
  public @Nullable Asking asking() {
    return asking;
  }

  @Override
  public String scope() {
    return caller().scopeFor(tool.scopeFrom());
  }

  public boolean hasKey() {
    return inputs.callersKey() != null;
  }

  /** Whether the ledger knows it. With {@code matchArguments=false}, only a key identifies it. */
  public boolean isRecorded() {
    return tool.isWrite() && (tool.matchArguments() || hasKey());
  }

  /** Whether the identical call of another signed-in user is a different call. */
  boolean isPerUser() {
    return !hasKey() && caller().tellsUsersApart(tool.scopeFrom());
  }

  /** The fingerprint by which stored results are given to it: its user's, else its request's. */
  public long asker() {
    long user = identity().user();
    Requester requester = user == Origin.NO_USER ? Requester.of(this) : null;
    boolean isShared =
        tool.scopeFrom().source() == ScopeFrom.Source.NONE || (hasKey() && !scope().isEmpty());
    return requester == null || isShared ? user : requester.credentials(caller());
  }

  /** The invocation in another service for which its request was sent, as that service says. */
  @Nullable String callerId() {
    Requester requester = Requester.of(this);
    return requester == null ? null : requester.invocationId();
  }

  /** The tick around it, if nothing else could tell one tick's call from the next one's. */
  @Nullable Tick distinguishingTick() {
    return tick() == null || !isRecorded() || hasKey() || tool.hasParameters() ? null : tick();
  }

  /** What the loop guard counts it as, given the halt that forbids it. */
  public Digest loopKey(Halts.@Nullable Halt halt) {
    return halt == null ? identity().usersOwn() : Halts.countedAs(halt, tool);
  }

  /** It is worked out on first use, which a healthy read never makes. */
  public CallIdentity identity() {
    Identification known = identification;
    if (known == null) {
      known = Identification.of(this, earlierIdentity);
      identification = known;
    }
    return known.actual();
  }

  @Nullable Identification identificationIfKnown() {
    return identification;
  }

  public @Nullable Call outerCall() {
    return nearestTo(parent());
  }

  /** What tells this tool in this scope from all others. */
  List<String> scopedTool() {
    return List.of(scope(), tool.id());
  }

  /** The nearest write around it that the ledger knows. */
  @Nullable UUID enclosingWrite() {
    Call outer = outerCall();
    while (outer != null && (!outer.isRecorded() || outer.isNewInEachServedRun())) {
      outer = outer.outerCall();
    }
    return outer == null ? null : outer.id();
  }

  /** An unclassified handler has no receipts, so the writes inside it must not go by its id. */
  private boolean isNewInEachServedRun() {
    return !tool.isDeclaredWrite() && Requester.of(this) != null;
  }

  FailureCounts counts() {
    return counts;
  }

  /** Whether the cap counts its failures. Outside a retry, unidentified writes are never one. */
  boolean isUnderCap() {
    return !tool.isWrite()
        || isRecorded()
        || askOuter(Surrounding::tiesAttemptsTogether).contains(true);
  }

  // Admission.

  long enteredAt() {
    return enteredAt;
  }

  public Attempt attempt() {
    return attempt;
  }

  /** The attempt as later attempts and stops should know it, with a first span to link to. */
  public Attempt attemptForLinks() {
    Attempt now = attempt;
    return new Attempt(tool, now.id(), now.number(), now.decision(), firstSpan(), null);
  }

  public Admitted admitted() {
    return admitted != null ? admitted : Admitted.of(attempt, enteredAt);
  }

  /** Goes by this attempt from now on, also in its span, in place of any that did not stand. */
  @SuppressWarnings("ReferenceEquality")
  void showAs(Attempt shown, Telemetry telemetry) {
    if (isShown && shown == attempt) {
      return;
    }
    isShown = true;
    Attempt asked =
        (asking == null ? shown : shown.withAsker(asking.asker())).withCallerId(callerId());
    Telemetry.Span started = span.get();
    if (started == null) {
      Call outer = outerCall();
      Telemetry.Span parent =
          outer != null ? outer.span() : asking == null ? null : asking.callersSpan();
      span.started(telemetry.start(asked, inputs.arguments(), parent, method.loader()));
    } else {
      started.revise(asked, inputs.arguments());
    }
    attempt = shown;
  }

  /** For a probe in the background, which has no attempt of its own to show the application. */
  void standInFor(Attempt inDoubt) {
    attempt = inDoubt;
  }

  void admit(Admitted result, @Nullable String duplicatedBy) {
    admitted = result.toKeep();
    span.duplicatedBy(duplicatedBy);
  }

  /** Whether a twin was refused before this call had an entry, on that of a call it replaces. */
  boolean twinRefused() {
    return twinRefused;
  }

  /** Notes what the ledger said of twins as this call's entry was withdrawn. */
  void withdrawn(boolean hadTwin) {
    twinRefused = hadTwin;
  }

  /** Takes the place of a proxy in front of it, which has been withdrawn. */
  public void replaceProxy(Call proxy) {
    twinRefused = proxy.twinRefused;
    span.takeOver(proxy.span);
  }

  /** Makes this a subscription to the value that a lazy tool's body has given. */
  public void continueFrom(Call body, boolean isFirst) {
    Identification known = body.identification;
    earlierIdentity = known != null && scope().equals(body.scope()) ? known.declared() : null;
    if (body.evidence().activity().leftTrace()) {
      // To call the tool again would run that body again.
      observations().steps().trace();
    }
    Decision onTrial = body.attempt.decision();
    if (isFirst) {
      // Spans that the body made are children of its span.
      span.takeOver(body.span);
      // The body may have put its id into the work that it described.
      if (onTrial == Decision.RUN_NEW || (onTrial.isRun() && tool.kind() == Tool.Kind.IDEMPOTENT)) {
        attempt = body.attempt;
        twinRefused = body.twinRefused;
      }
    }
    Objects.requireNonNull(body.bodyRun).subscribedAs(this);
  }

  /** Null unless its body is that of a lazy tool, and ran before anybody had subscribed. */
  public @Nullable LazyBodyRun bodyRun() {
    return bodyRun;
  }

  public void markAsLazyBody() {
    if (bodyRun == null) {
      bodyRun = new LazyBodyRun();
    }
  }

  @Nullable TransactionPart transaction() {
    return transaction;
  }

  void join(TransactionPart part) {
    transaction = part;
  }

  /**
   * Runs the action for a success that has just ended: now, or once its transaction has let it
   * stand.
   */
  public void ifItStaysApplied(Runnable action) {
    TransactionPart part = transaction;
    if (part == null || !part.hasWaited()) {
      action.run();
      return;
    }
    Runnable before = whenCommitted;
    whenCommitted =
        before == null
            ? action
            : () -> {
              before.run();
              action.run();
            };
  }

  void transactionsEnded() {
    Runnable actions = whenCommitted;
    whenCommitted = null;
    if (actions != null && outcome() == Outcome.APPLIED) {
      actions.run();
    }
  }

  /** Null unless it is a write in a request. */
  @Nullable RunComparison comparison() {
    return comparison;
  }

  void compareBy(RunComparison made) {
    comparison = made;
  }

  /** What the ledger knows of its success. Null if the ledger was not asked. */
  public @Nullable RecordedSuccess asRecorded() {
    Digest key = admitted().ledgerKey();
    return key == null
        ? null
        : new RecordedSuccess(
            id(),
            key,
            admitted().places(),
            comparison == null ? List.of() : comparison.positions());
  }

  void hold(Claim claim) {
    heldClaim = new HeldClaim(this, claim);
  }

  /** A frame outlives its call, and must not keep the result that the claim holds. */
  void dropClaim() {
    heldClaim = null;
  }

  /** Whether its success could be replayed, so that the result is worth keeping. */
  public boolean mayBeReplayed() {
    return Decisions.mayBeReplayed(tool, hasKey(), !admitted().places().isEmpty());
  }

  // While it runs.

  public Telemetry.@Nullable Span span() {
    return span.get();
  }

  @Nullable SpanRef firstSpan() {
    Telemetry.Span own = span.get();
    return attempt.firstSpan() != null || own == null ? attempt.firstSpan() : own.ref();
  }

  public Observations observations() {
    Observations known = observations;
    return known != null ? known : beginObservations();
  }

  boolean hasObservations() {
    return observations != null;
  }

  @Override
  public Evidence evidence() {
    Effects inside = nested;
    return observations == null && inside == null
        ? Evidence.NONE
        : observations().evidence(inside != null && inside.changedSomething());
  }

  /** Whether its body is known to have done more than describe work. */
  public boolean hasActed() {
    Observations seen = observations;
    return (seen != null && seen.showAction()) || evidence().changedSomething();
  }

  Map<String, Outcome> items() {
    Observations seen = observations;
    return seen == null ? Map.of() : seen.items().snapshot();
  }

  /** What the writes inside it did. Null if there were none. */
  @Nullable Effects nestedWrites() {
    return nested;
  }

  /** An unclassified tool leaves the holding to a write inside it, which has a probe or a key. */
  public boolean defersToNestedWrite() {
    Effects inside = nested;
    return tool.kind() == Tool.Kind.UNCLASSIFIED
        && inside != null
        && !inside.outermostInDoubt().isEmpty();
  }

  /** The frames that count it among their writes. Null if there are none. */
  @Nullable Watchers watchers() {
    return watchers;
  }

  synchronized Watchers beginWatchers() {
    Watchers known = watchers != null ? watchers : new Watchers(this);
    watchers = known;
    return known;
  }

  /** Lets the frames around a subscriber count work that this call's body had begun before. */
  public void takenUpIn(@Nullable Frame subscriber) {
    Frame innermost = unclosed(subscriber);
    if (innermost == null || innermost.isWithin(this)) {
      return;
    }
    beginWatchers().addLate(innermost, clock.now());
    Frame parent = parent();
    if (parent == null || innermost.isWithin(parent)) {
      moveUnder(innermost);
      counts = Objects.requireNonNullElse(FailureCounts.around(subscriber), counts);
    }
  }

  public boolean isWaiting() {
    return pending != null;
  }

  void beginWaiting(Pending<?> awaited) {
    inputs.beginWaiting();
    pending = awaited;
  }

  void stopWaiting() {
    pending = null;
  }

  /** Settles it now if its future is complete, since its callback may be behind the caller's. */
  public void catchUp() {
    Pending<?> awaited = pending;
    if (awaited != null) {
      awaited.settleIfDone();
    }
  }

  // Settlement.

  public Conclusion conclusion() {
    return conclusion;
  }

  public Outcome outcome() {
    return conclusion.outcome();
  }

  void conclude(Conclusion reached) {
    conclusion = reached;
  }

  public WriteRecord describe(Outcome outcome, @Nullable Throwable error) {
    return new WriteRecord(
        tool.name(), id(), inputs.heldArguments(), outcome, items(), Errors.className(error));
  }

  void close() {
    markClosed();
    inputs.drop();
  }

  void endSpan(@Nullable Object result, @Nullable Throwable error) {
    span.end(this, attempt, conclusion, result, error);
  }

  // As a frame around other calls.

  @Override
  protected void entered() {
    span.makeCurrent();
  }

  @Override
  protected void left() {
    span.stopBeingCurrent();
  }

  @Override
  protected boolean isWrite() {
    return tool.isWrite();
  }

  @Override
  protected synchronized @Nullable Effects effects() {
    if (nested == null && tool.isWrite()) {
      nested = new Effects();
    }
    return nested;
  }

  @Override
  protected void callEnded(Ended ended) {
    if (tool.isWrite() && ended.call().outerCall() == this) {
      InnerCalls.noteAsStep(observations().steps(), ended);
    }
  }

  @Override
  protected void callConcluded(Ended ended, boolean hasChanged) {
    Call inner = ended.call();
    if (hasChanged && inner.outcome() == Outcome.NOT_APPLIED && inner.outerCall() == this) {
      callEnded(ended);
    }
  }

  @Override
  protected boolean transactionEnded(TransactionOutcome outcome, boolean isUnclaimed) {
    if (tool.isDeclaredWrite()) {
      observations().transactionEnded(outcome, isUnclaimed);
    }
    return tool.isDeclaredWrite();
  }

  private synchronized Observations beginObservations() {
    Observations known = observations != null ? observations : new Observations();
    observations = known;
    return known;
  }
}
