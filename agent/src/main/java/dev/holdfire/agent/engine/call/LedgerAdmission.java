package dev.holdfire.agent.engine.call;

import dev.holdfire.Outcome;
import dev.holdfire.agent.engine.frame.FailureCount;
import dev.holdfire.agent.engine.frame.RequestRun;
import dev.holdfire.agent.engine.frame.Tick;
import dev.holdfire.agent.engine.journal.EarlierCalls;
import dev.holdfire.agent.engine.journal.EarlierRuns;
import dev.holdfire.agent.engine.journal.Journal;
import dev.holdfire.agent.engine.journal.Place;
import dev.holdfire.agent.engine.journal.Receipts;
import dev.holdfire.agent.engine.journal.UnheardSuccesses;
import dev.holdfire.agent.engine.model.Attempt;
import dev.holdfire.agent.engine.model.Decision;
import dev.holdfire.agent.engine.model.Telemetry;
import dev.holdfire.agent.engine.model.Tool;
import dev.holdfire.agent.engine.policy.Cap;
import dev.holdfire.agent.engine.policy.Decisions;
import dev.holdfire.agent.engine.policy.Mismatches;
import dev.holdfire.agent.engine.policy.Users;
import dev.holdfire.agent.engine.tool.ToolMethod;
import dev.holdfire.agent.heap.Held;
import dev.holdfire.agent.identity.Digest;
import dev.holdfire.agent.identity.Preview;
import dev.holdfire.agent.ledger.Clock;
import dev.holdfire.agent.ledger.Ending;
import dev.holdfire.agent.ledger.Entry;
import dev.holdfire.agent.ledger.Origin;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Admits one attempt at a write that the ledger knows: it reads the facts, asks {@link Decisions},
 * and makes the answer stand by compare-and-set.
 */
final class LedgerAdmission {
  private static final long LONGEST_TURN = Duration.ofHours(24).toNanos();

  private final Parts parts;
  private final Call call;
  private final Tool tool;
  private final Continuation continuation;

  /** A lazy tool's body is admitted on trial, and must change nothing unless it runs. */
  private final boolean isTrial;

  private EarlierCalls.@Nullable Found found;
  private @Nullable UUID probed;
  private Held.@Nullable Box probedResult;
  private boolean isJustProbed;
  private List<UnheardSuccesses.Found> unheard = List.of();
  private @Nullable UUID suspected;
  private @Nullable Waiting waiting;

  /** The running call that this one has waited for as its repeat. */
  private @Nullable Entry awaited;

  /** What all admissions share. */
  record Parts(
      Clock clock,
      Telemetry telemetry,
      Journal journal,
      EarlierCalls earlierCalls,
      Receipts receipts,
      EarlierRuns earlierRuns,
      UnheardSuccesses unheard,
      Recording recording,
      Probing probing) {}

  LedgerAdmission(Parts parts, Call call) {
    this.parts = parts;
    this.call = call;
    this.tool = call.tool();
    this.continuation = new Continuation(call, parts.clock);
    this.isTrial = call.bodyRun() != null;
    if (tool.isDeclaredWrite() && !call.runs().isEmpty()) {
      call.compareBy(new RunComparison(call, parts.earlierRuns));
    }
  }

  /** Null if the ledger changed meanwhile, so that it must be asked again. */
  @Nullable Admitted tryToDecide() {
    Admitted admitted = decideOnce();
    RunComparison comparison = call.comparison();
    if (admitted != null && comparison != null && admitted.sameInvocation() != null) {
      comparison.meet(admitted.attempt().id());
    }
    return admitted;
  }

  private @Nullable Admitted decideOnce() {
    // The entry is read before the receipts, because a success leaves those as it ends its entry.
    EarlierCalls.Found met = look();
    List<Place> places = places(met);
    Entry notHeard = unheardSuccess();
    if (notHeard != null) {
      return deliver(met.key(), places, notHeard);
    }
    for (int i = 0; i < places.size(); i++) {
      Entry receipt = places.get(i).receipt();
      if (receipt != null) {
        return meetReceipt(met.key(), places, i, receipt);
      }
    }
    Entry earlier = met.entry();
    if (earlier == null) {
      return claim(met, places, continuation.ofNewCall(null));
    }
    FailureCount failures = continuation.failuresOf(earlier);
    Decision decision = decide(earlier, earlier.id().equals(probed) || awaited != null, failures);
    Attempt last = Attempt.lastOf(tool, earlier);
    if (decision.isRun() || decision == Decision.REFUSE_AT_CAP) {
      return claim(
          met,
          places,
          decision == Decision.RUN_NEW
              ? continuation.ofNewCall(earlier)
              : continuation.after(last, failures, decision));
    }
    if (isTrial) {
      return continuation.after(last, null, decision).meeting(met.key(), earlier, places);
    }
    if (decision == Decision.REFUSE_KEY_REUSE) {
      Attempt refused = Attempt.first(tool, continuation.fresh().id(), decision);
      return Admitted.of(refused, call.enteredAt()).meeting(met.key(), earlier, places);
    }
    if (decision == Decision.REFUSE_IN_DOUBT && mayProbe(earlier)) {
      probe(met.key(), earlier, last);
      return null;
    }
    if (decision == Decision.REFUSE_RUNNING && waitFor(earlier, places)) {
      return null;
    }
    return replayOrRefuse(met.key(), earlier, places, decision);
  }

  /** The entry that was read last, for a refusal after a fault. */
  @Nullable Entry lastSeen() {
    return found == null ? null : found.entry();
  }

  private Decision decide(Entry earlier, boolean isKnownRepeat, @Nullable FailureCount failures) {
    long now = parts.clock.now();
    Tick tick = call.distinguishingTick();
    return Decisions.admit(
        new Decisions.Facts(
            tool,
            earlier,
            call.identity().boundArguments(),
            isKnownRepeat,
            Cap.isReached(failures, now),
            tick != null && !tick.mayHaveMade(call.identity().digest()),
            now));
  }

  private EarlierCalls.Found look() {
    EarlierCalls.Found met =
        found != null && isJustProbed
            ? parts.earlierCalls.again(found)
            : parts.earlierCalls.find(
                call.identity(), call.isPerUser(), found == null && mayGuess());
    found = met;
    isJustProbed = false;
    return met;
  }

  /**
   * Whether the ledger read may be skipped. That needs a claim to follow, which finds out, and
   * nothing to be used up on the way to it.
   */
  private boolean mayGuess() {
    return (tool.kind() != Tool.Kind.IDEMPOTENT || call.hasKey())
        && (!call.counts().mayHave(tool, call.enteredAt()) || continuation.failures() == null);
  }

  private List<Place> places(EarlierCalls.Found met) {
    if (call.hasKey() || !tool.isDeclaredWrite()) {
      return List.of();
    }
    List<RequestRun> runs = tool.dedupesInTurn() ? withTurn(call.runs()) : call.runs();
    return runs.isEmpty()
        ? List.of()
        : parts.receipts.find(
            call.identity(),
            call.scopedTool(),
            runs,
            call.enclosingWrite(),
            met.sharedCall() != null);
  }

  /** Each call is a run of its own of the outermost turn, and so meets that turn's first. */
  private List<RequestRun> withTurn(List<RequestRun> runs) {
    List<Object> turns = call.askOuter(Surrounding::turnName);
    if (turns.isEmpty()) {
      return runs;
    }
    RequestRun turn = RequestRun.ofSameCalls(turns.get(turns.size() - 1), LONGEST_TURN);
    return Stream.concat(Stream.of(turn), runs.stream()).toList();
  }

  private @Nullable Admitted claim(EarlierCalls.Found met, List<Place> places, Admitted decided) {
    Admitted admitted = decided.meeting(met.key(), met.entry(), places);
    Entry earlier = met.entry();
    if (admitted.attempt().decision() == Decision.REFUSE_AT_CAP) {
      return earlier == null || isTrial || parts.journal.countAttempt(met.key(), earlier, false)
          ? admitted
          : null;
    }
    if (parts.receipts.mayBeForgotten(call.identity(), places)) {
      Attempt refused = Attempt.first(tool, continuation.fresh().id(), Decision.REFUSE_FORGOTTEN);
      return Admitted.of(refused, call.enteredAt()).meeting(met.key(), earlier, places);
    }
    RunComparison comparison = call.comparison();
    RunComparison.Difference difference =
        comparison == null || admitted.sameInvocation() != null ? null : comparison.find();
    if (difference != null && !difference.earlier().id().equals(suspected)) {
      // That may be this very call, whose entry was not read or has only just come.
      suspected = difference.earlier().id();
      return null;
    }
    if (difference != null && difference.isRefused() && tool.enforced()) {
      return refuseAsMismatch(difference.earlier());
    }
    if (difference != null) {
      Attempt differing = admitted.attempt().differingFrom(difference.earlier().id());
      admitted =
          admitted.as(
              difference.isRefused() ? differing.withDecision(Decision.REFUSE_MISMATCH) : differing,
              null);
    }
    // The entry links to the span, so the span starts first.
    call.showAs(admitted.attempt(), parts.telemetry);
    if (!parts.recording.claim(call, met, slots(places))) {
      return null;
    }
    // No entry may also mean that an overlapping run has come and gone since the receipts were
    // read.
    if ((earlier == null && parts.receipts.appeared(places))
        || (call.isPerUser() && parts.earlierCalls.hasRival(call.identity(), met))
        || (comparison != null && !comparison.markBeforeRunning(parts.clock.now()))) {
      parts.recording.release(call);
      return null;
    }
    if (!isTrial && !unheard.isEmpty()) {
      unheard.forEach(parts.unheard::drop);
    }
    return admitted;
  }

  private List<Origin.Slot> slots(List<Place> places) {
    RunComparison comparison = call.comparison();
    if (comparison == null && places.isEmpty()) {
      return List.of();
    }
    List<Origin.Slot> positions = comparison == null ? List.of() : comparison.takePositions();
    return Stream.concat(places.stream().map(Place::slot), positions.stream()).toList();
  }

  /** It is a call of its own, which leaves the earlier one as it was. */
  private Admitted refuseAsMismatch(Entry earlier) {
    // The result of a write inside the model's tool may be more than that tool would show.
    boolean isByModel = Objects.requireNonNull(call.comparison()).isByModel();
    Held.Box result =
        isByModel && call.asking() != null && !earlier.outcome().isInDoubt()
            ? resultOf(earlier)
            : null;
    Attempt refused =
        Attempt.first(tool, continuation.fresh().id(), Decision.REFUSE_MISMATCH)
            .differingFrom(earlier.id());
    return Admitted.of(refused, call.enteredAt())
        .meeting(null, earlier, List.of())
        .as(
            refused,
            new Mismatches.Mismatch(isByModel, result == null ? null : Preview.of(result.value())));
  }

  /**
   * A success of the identical call that its caller never heard of, if a frame around it has one.
   */
  private @Nullable Entry unheardSuccess() {
    if (call.parent() == null) {
      return null;
    }
    Digest own = call.identity().digest();
    unheard =
        call.askOuter(frame -> frame.unheardChannelOf(call)).stream()
            .distinct()
            .map(channel -> parts.unheard.find(channel, own))
            .toList();
    return unheard.stream()
        .map(UnheardSuccesses.Found::success)
        .filter(success -> success != null && isOwn(success))
        .findFirst()
        .orElse(null);
  }

  private @Nullable Admitted deliver(Digest key, List<Place> places, Entry success) {
    // A ledger lets go of the result as the success is used up.
    Entry kept =
        success.endedWith(
            Ending.of(
                Outcome.APPLIED,
                parts.clock.now(),
                Objects.requireNonNull(success.ending()).result().copy()));
    Admitted admitted = answer(kept, decide(success, true, null)).meeting(key, kept, places);
    boolean isDelivered =
        isTrial
            || unheard.stream()
                .map(UnheardSuccesses.Found::success)
                .filter(same -> same != null && same.id().equals(success.id()))
                .allMatch(parts.unheard::deliver);
    if (isDelivered && !isTrial && admitted.replay() != null) {
      parts.journal.leaveReceipts(kept, places);
    }
    Objects.requireNonNull(kept.ending()).release();
    return isDelivered ? admitted : null;
  }

  /** Pauses once, if the call may wait for the one that is running. */
  private boolean waitFor(Entry running, List<Place> places) {
    long limit = Waiting.limitFor(call, running, places);
    if (limit == 0) {
      return false;
    }
    waiting = waiting != null ? waiting : new Waiting(call, parts.clock);
    awaited = isTwinOf(running, places) ? running : null;
    return waiting.pause(limit);
  }

  /** A probe sees what its caller may see, so it could not find another user's write. */
  private boolean mayProbe(Entry inDoubt) {
    return probed == null && Probing.isPossible(tool) && isOwn(inDoubt);
  }

  private void probe(Digest key, Entry inDoubt, Attempt last) {
    probed = inDoubt.id();
    isJustProbed = true;
    call.showAs(last.next(tool, Decision.REFUSE_IN_DOUBT), parts.telemetry);
    probedResult = parts.probing.settle(call, key, inDoubt, last);
  }

  private @Nullable Admitted replayOrRefuse(
      Digest key, Entry earlier, List<Place> places, Decision decision) {
    Admitted admitted = answer(earlier, decision).meeting(key, earlier, places);
    boolean isTwin = decision == Decision.REFUSE_RUNNING && isTwinOf(earlier, places);
    boolean isCounted =
        admitted.replay() != null && wasFoundInBackground(earlier)
            ? parts.journal.countReplayAndEndHold(key, earlier, tool.dedupe())
            : parts.journal.countAttempt(key, earlier, isTwin);
    if (!isCounted) {
      return null;
    }
    if (admitted.replay() != null) {
      parts.journal.leaveReceipts(earlier, places);
    }
    return admitted;
  }

  /** Such a success is replayed for longer than its tool asks, until somebody has heard of it. */
  private boolean wasFoundInBackground(Entry success) {
    return tool.hasProbe() && !call.hasKey() && success.origin().windows().replay() > tool.dedupe();
  }

  private @Nullable Admitted meetReceipt(Digest key, List<Place> places, int index, Entry receipt) {
    Admitted admitted = answer(receipt, decide(receipt, true, null)).meeting(key, receipt, places);
    if (isTrial) {
      return admitted;
    }
    boolean isReplayed = admitted.replay() != null;
    if (!parts.journal.useReceipt(places.get(index), receipt, isReplayed)) {
      return null;
    }
    if (isReplayed) {
      parts.journal.leaveReceipts(receipt, places.subList(0, index));
      for (Place place : places) {
        if (place.receipt() != null && place.receipt().id().equals(receipt.id())) {
          place.moveOn();
        }
      }
    }
    return admitted;
  }

  /** A replay for which there is no result is refused as already applied. */
  private Admitted answer(Entry earlier, Decision decision) {
    Held.Box result = decision == Decision.REPLAY ? resultOf(earlier) : null;
    Decision answer =
        decision == Decision.REPLAY && result == null ? Decision.REFUSE_APPLIED : decision;
    return continuation.after(Attempt.lastOf(tool, earlier), null, answer).replaying(result);
  }

  private Held.@Nullable Box resultOf(Entry success) {
    if (!isOwn(success)) {
      return null;
    }
    ToolMethod method = call.method();
    Held.Box result =
        probedResult != null && success.id().equals(probed)
            ? probedResult
            : parts.earlierCalls.resultOf(success, method.resultType(), call.inputs().receiver());
    if (result == null && awaited != null && !awaited.origin().slots().isEmpty()) {
      // A call in a request leaves its result with its receipts.
      Entry receipt = parts.earlierCalls.at(awaited.origin().slots().get(0).key());
      result =
          receipt == null || !receipt.id().equals(success.id())
              ? null
              : parts.earlierCalls.resultOf(receipt, method.resultType(), call.inputs().receiver());
    }
    return result != null && method.canReturn(result.value()) ? result : null;
  }

  private boolean isOwn(Entry entry) {
    return Users.maySee(call.asker(), entry);
  }

  /**
   * Whether a refused call is to be refused once more after the running one has succeeded. That of
   * an overlapping run meets the receipt instead, and that of another message is another call.
   */
  private static boolean isTwinOf(Entry running, List<Place> places) {
    List<Origin.Slot> theirs = running.origin().slots();
    for (Place mine : places) {
      Origin.Slot slot = mine.slot();
      boolean isOverlappingRun =
          theirs.stream()
              .anyMatch(other -> other.key().equals(slot.key()) && other.run() != slot.run());
      boolean isOtherMessage =
          mine.run().isDelivery() && theirs.stream().noneMatch(other -> other.run() == slot.run());
      if (isOverlappingRun || isOtherMessage) {
        return false;
      }
    }
    return true;
  }
}
