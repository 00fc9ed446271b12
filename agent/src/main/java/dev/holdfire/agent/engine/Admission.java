package dev.holdfire.agent.engine;

import dev.holdfire.Outcome;
import dev.holdfire.agent.engine.Receipts.Place;
import dev.holdfire.agent.heap.Held;
import dev.holdfire.agent.identity.Digest;
import dev.holdfire.agent.ledger.Ending;
import dev.holdfire.agent.ledger.Entry;
import dev.holdfire.agent.ledger.Origin;
import dev.holdfire.agent.ledger.Origin.Slot;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Decides one attempt, and makes the decision stand in the ledger. */
final class Admission {
  private final Engine engine;
  private final Call call;
  private final Tool tool;
  private final Attempt fresh;
  private final long enteredAt;
  private boolean hasLooked;

  /** Unless it runs, it must change nothing: see {@link Assembly}. */
  private final boolean isTrial;

  private @Nullable Entry probed;
  private Held.@Nullable Box probedResult;
  private @Nullable Attempt earlierSuccess;

  Admission(Engine engine, Call call) {
    this.engine = engine;
    this.call = call;
    this.tool = call.tool;
    this.fresh = call.attempt();
    this.enteredAt = call.budgetStart;
    this.isTrial = call.assembly != null;
  }

  /** Leaves the decision in {@link Call#attempt()}. */
  void decide() {
    call.readKey();
    Tenants.warnIfMissing(engine.scopeFrom(), call);
    engine.transactions.enlist(call);
    if (tool.isWrite() && !announce()) {
      begin(Attempt.first(tool, fresh.id(), Decision.REFUSE_ABANDONED));
    } else if (isForbiddenByTurn()) {
      refuseForTurn();
    } else if (call.isRecorded()) {
      while (!decideByLedger(call.identity().digest())) {
        Thread.onSpinWait();
      }
    } else {
      decideByTally();
    }
  }

  /** Tells the frames around a write that it begins. False if one of them is abandoned. */
  private boolean announce() {
    if (call.parent() == null) {
      return true;
    }
    List<Effects> watchers = new ArrayList<>(0);
    call.watchers = watchers;
    boolean isWanted = true;
    for (Frame frame = call.parent(); frame != null; frame = frame.parent()) {
      if (frame instanceof Call outer && outer.tool.isWrite() && call.outerWrite == null) {
        call.outerWrite = outer;
        Effects effects = outer.nested();
        effects.begin(call);
        watchers.add(effects);
      } else if (frame instanceof RetryAttempt attempt) {
        if (attempt.admit(call, enteredAt)) {
          watchers.add(attempt.history().effects);
        } else if (tool.isDeclaredWrite()) {
          if (tool.enforced()) {
            return false;
          }
          isWanted = false;
        }
      }
    }
    return isWanted;
  }

  private boolean isForbiddenByTurn() {
    call.halt = call.parent() == null ? null : Halts.find(engine, call);
    ToolRequest request = call.request;
    call.endsTurn =
        request != null
            && request.turn.loops.isOverLimit(LoopGuard.key(call), tool, request.response);
    return call.halt != null || call.endsTurn;
  }

  /** A rewording counts as an attempt of the call that was lost. */
  private void refuseForTurn() {
    Decision decision = call.endsTurn ? Decision.REFUSE_AT_CAP : Decision.REFUSE_IN_DOUBT;
    Digest key = LoopGuard.key(call);
    Entry earlier = call.isRecorded() && !isTrial ? engine.ledger.get(key) : null;
    while (earlier != null
        && !engine.ledger.replace(key, earlier, earlier.withOneMoreAttempt(false))) {
      earlier = engine.ledger.get(key);
    }
    call.earlier = earlier;
    Tally tally = call.tallies.find(key, enteredAt);
    Attempt last = earlier != null ? lastAttempt(earlier) : tally != null ? tally.last() : null;
    begin(last == null ? Attempt.first(tool, fresh.id(), decision) : last.next(tool, decision));
  }

  private void decideByTally() {
    boolean needsDigest =
        tool.isWrite() || call.method.returnsFuture() || call.tallies.mayHave(tool, enteredAt);
    if (needsDigest && call.isCounted()) {
      engine.futures.catchUp(call);
      begin(newOrContinued(null, tally()));
    } else {
      begin(fresh);
    }
  }

  /** False if the ledger changed meanwhile. */
  private boolean decideByLedger(Digest key) {
    engine.futures.catchUp(call);
    // In this order: a success leaves its receipts as it settles its entry.
    Entry earlier = engine.journal.look(key, mayGuess());
    hasLooked = true;
    call.places = tool.isDeclaredWrite() ? engine.receipts.find(call) : List.of();
    for (int i = 0; i < call.places.size(); i++) {
      Place place = call.places.get(i);
      if (place.receipt() != null) {
        return meetReceipt(place, place.receipt());
      }
    }
    call.earlier = earlier;
    if (earlier == null) {
      return claim(key, null, newOrContinued(null, tally()));
    }
    Decision decision =
        Policy.admit(tool, earlier, call.identity().boundArguments(), engine.clock.now());
    if (isTrial && !decision.isRun()) {
      begin(lastAttempt(earlier).next(tool, decision));
      return true;
    }
    if (decision == Decision.REFUSE_IN_DOUBT && probed == null && Probing.isPossible(tool)) {
      probed = earlier;
      probedResult = Probing.settle(engine, call, lastAttempt(earlier), earlier);
      return false;
    }
    if (decision == Decision.RUN_NEW && probed != null && probed.id().equals(earlier.id())) {
      // It was in doubt when this attempt came, so this is its repeat and not a new call.
      decision = Decision.REPLAY;
    }
    return switch (decision) {
      case RUN_NEW -> claim(key, earlier, newOrContinued(earlier, null));
      case RUN_AGAIN -> runAgain(key, earlier);
      case REFUSE_KEY_REUSE -> {
        begin(Attempt.first(tool, fresh.id(), decision));
        yield true;
      }
      default -> answer(key, earlier, decision);
    };
  }

  /** Taking the call for new must lead to a claim, and use nothing up on the way. */
  private boolean mayGuess() {
    return !hasLooked
        && (tool.kind() != Tool.Kind.IDEMPOTENT || call.hasKey())
        && (!call.tallies.mayHave(tool, enteredAt) || tally() == null);
  }

  private @Nullable Tally tally() {
    return call.tallies.isEmpty()
        ? null
        : call.tallies.find(call.identity().digest(), engine.clock.now());
  }

  /** An attempt that the ledger takes for new may still continue a count, or a retry. */
  private Attempt newOrContinued(@Nullable Entry earlier, @Nullable Tally tally) {
    if (tally != null) {
      return underCap(tally.last(), tally);
    }
    if (earlierSuccess == null && tool.kind() == Tool.Kind.IDEMPOTENT) {
      for (RetryAttempt around : RetryAttempt.around(call)) {
        earlierSuccess = around.loop.takeEarlierSuccess(call.identity().digest());
        if (earlierSuccess != null) {
          break;
        }
      }
    }
    if (earlierSuccess != null) {
      return underCap(earlierSuccess, null);
    }
    boolean isRepeat = earlier != null && earlier.outcome() == Outcome.APPLIED;
    return earlier != null && isRepeat
        ? new Attempt(tool, fresh.id(), 1, Decision.RUN_NEW, null, earlier.id())
        : fresh;
  }

  private Attempt underCap(Attempt last, @Nullable Tally tally) {
    call.budgetStart = tally == null ? enteredAt : tally.startedAt();
    boolean isAtCap = tally != null && tally.isAtCap(engine.clock.now());
    return last.next(tool, isAtCap ? Decision.REFUSE_AT_CAP : Decision.RUN_AGAIN);
  }

  private boolean runAgain(Digest key, Entry earlier) {
    Tally tally = tally();
    boolean isSameInvocation = tally != null && tally.last().id().equals(earlier.id());
    return claim(key, earlier, underCap(lastAttempt(earlier), isSameInvocation ? tally : null));
  }

  private boolean claim(Digest key, @Nullable Entry earlier, Attempt attempt) {
    begin(attempt);
    if (attempt.decision() == Decision.REFUSE_AT_CAP) {
      return earlier == null
          || isTrial
          || engine.ledger.replace(key, earlier, earlier.withOneMoreAttempt(false));
    }
    Origin origin =
        new Origin(
            attempt.id(),
            tool.name(),
            call.identity().boundArguments(),
            call.firstSpan(),
            Policy.windows(engine.settings, tool, call.hasKey(), call.runs),
            call.places.isEmpty() ? List.of() : call.places.stream().map(Place::slot).toList());
    if (!engine.journal.claim(call, earlier, origin)) {
      return false;
    }
    // No entry may also mean that an overlapping run has come and gone since the look at receipts.
    if (earlier == null && engine.receipts.appeared(call.places)) {
      engine.journal.release(call);
      return false;
    }
    return true;
  }

  /** Replays or refuses. */
  private boolean answer(Digest key, Entry earlier, Decision decision) {
    Decision answer = decision == Decision.REPLAY ? replayOrRefuse(earlier) : decision;
    begin(lastAttempt(earlier).next(tool, answer));
    boolean isTwin =
        answer == Decision.REFUSE_RUNNING && !isOverlappingRun(earlier) && !isOtherMessage(earlier);
    if (!engine.ledger.replace(key, earlier, earlier.withOneMoreAttempt(isTwin))) {
      return false;
    }
    if (answer == Decision.REPLAY) {
      leaveReceipts(earlier, call.places);
    }
    return true;
  }

  private boolean meetReceipt(Place place, Entry receipt) {
    call.earlier = receipt;
    Decision answer = replayOrRefuse(receipt);
    begin(lastAttempt(receipt).next(tool, answer));
    if (isTrial) {
      return true;
    }
    if (!engine.receipts.use(place, receipt, answer == Decision.REPLAY)) {
      return false;
    }
    if (answer == Decision.REPLAY) {
      leaveReceipts(receipt, call.places.subList(0, call.places.indexOf(place)));
      for (Place outer : call.places) {
        if (outer.receipt() != null && outer.receipt().id().equals(receipt.id())) {
          outer.moveOn();
        }
      }
    }
    return true;
  }

  /** A replay is a success of this run too, which a later run must meet. */
  private void leaveReceipts(Entry success, List<Place> places) {
    for (Place place : places) {
      Held result = Objects.requireNonNull(success.ending()).result();
      Ending now = Ending.of(Outcome.APPLIED, engine.clock.now(), result);
      engine.receipts.write(success.withOneMoreAttempt(false), now, place.slot());
      place.moveOn();
    }
  }

  private Decision replayOrRefuse(Entry success) {
    boolean isProbed = probedResult != null && probed != null && probed.id().equals(success.id());
    Held.Box result = isProbed ? probedResult : engine.journal.resultFor(call, success);
    if (result == null || !call.method.canReturn(result.value())) {
      return Decision.REFUSE_APPLIED;
    }
    call.replay = result;
    return Decision.REPLAY;
  }

  /** Such a twin will meet the receipt, and must not hold back the first run's next call. */
  private boolean isOverlappingRun(Entry running) {
    for (Slot theirs : running.origin().slots()) {
      for (Place mine : call.places) {
        if (theirs.key().equals(mine.slot().key()) && theirs.run() != mine.slot().run()) {
          return true;
        }
      }
    }
    return false;
  }

  /** Equal messages are different calls: this one must still run when it is delivered again. */
  private boolean isOtherMessage(Entry running) {
    List<Slot> theirs = running.origin().slots();
    return call.places.stream()
        .filter(mine -> mine.run().isDelivery)
        .anyMatch(mine -> theirs.stream().noneMatch(slot -> slot.run() == mine.slot().run()));
  }

  private Attempt lastAttempt(Entry entry) {
    return new Attempt(
        tool, entry.id(), entry.attempts(), Decision.RUN_NEW, entry.origin().firstSpan(), null);
  }

  private void begin(Attempt attempt) {
    call.begin(attempt, engine.telemetry);
  }
}
