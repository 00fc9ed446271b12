package dev.holdfire.agent.engine.call;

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
import dev.holdfire.agent.identity.Digest;
import dev.holdfire.agent.ledger.Clock;
import dev.holdfire.agent.ledger.Entry;
import java.time.Duration;
import java.util.List;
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
  private final Replays replays;
  private final Claiming claiming;

  /** A lazy tool's body is admitted on trial, and must change nothing unless it runs. */
  private final boolean isTrial;

  private EarlierCalls.@Nullable Found found;
  private boolean isJustProbed;
  private @Nullable Waiting waiting;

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
    this.replays = new Replays(parts, call, continuation);
    this.claiming = new Claiming(parts, call, continuation, replays);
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
    boolean mayHaveGuessed = found == null;
    // The entry is read before the receipts, because a success leaves those as it ends its entry.
    EarlierCalls.Found met = look();
    List<Place> places = places(met);
    Entry notHeard = replays.unheardSuccess();
    if (notHeard != null && mayHaveGuessed) {
      return null;
    }
    if (notHeard != null && !isStillEnding(notHeard, met.entry())) {
      return replays.deliver(met.key(), places, notHeard, decide(notHeard, true, null));
    }
    for (int i = 0; i < places.size(); i++) {
      Entry receipt = places.get(i).receipt();
      if (receipt != null) {
        return replays.meetReceipt(met.key(), places, i, receipt, decide(receipt, true, null));
      }
    }
    Entry earlier = met.entry();
    if (earlier == null) {
      return claiming.claim(met, places, continuation.ofNewCall(null));
    }
    FailureCount failures = continuation.failuresOf(earlier);
    Decision decision = decide(earlier, replays.isRepeatOf(earlier), failures);
    Attempt last = Attempt.lastOf(tool, earlier);
    if (decision.isRun() || decision == Decision.REFUSE_AT_CAP) {
      return claiming.claim(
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
    return replays.replayOrRefuse(met.key(), earlier, places, decision);
  }

  /**
   * A success is kept just before its entry ends. Were it given out in between, the caller's next
   * call would meet the running entry, and be taken for a repeat.
   */
  private static boolean isStillEnding(Entry success, @Nullable Entry current) {
    return current != null && current.ending() == null && current.id().equals(success.id());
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

  /** Pauses once, if the call may wait for the one that is running. */
  private boolean waitFor(Entry running, List<Place> places) {
    long limit = Waiting.limitFor(call, running, places);
    if (limit == 0) {
      return false;
    }
    waiting = waiting != null ? waiting : new Waiting(call, parts.clock);
    replays.waitsFor(running, places);
    return waiting.pause(limit);
  }

  /** A probe sees what its caller may see, so it could not find another user's write. */
  private boolean mayProbe(Entry inDoubt) {
    return !replays.hasProbed() && Probing.isPossible(tool) && replays.isOwn(inDoubt);
  }

  private void probe(Digest key, Entry inDoubt, Attempt last) {
    isJustProbed = true;
    call.showAs(last.next(tool, Decision.REFUSE_IN_DOUBT), parts.telemetry);
    replays.probed(inDoubt.id(), parts.probing.settle(call, key, inDoubt, last));
  }
}
