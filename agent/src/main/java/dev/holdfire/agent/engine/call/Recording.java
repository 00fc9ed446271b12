package dev.holdfire.agent.engine.call;

import dev.holdfire.Outcome;
import dev.holdfire.agent.config.LedgerLocation;
import dev.holdfire.agent.config.Settings;
import dev.holdfire.agent.engine.journal.Claim;
import dev.holdfire.agent.engine.journal.EarlierCalls;
import dev.holdfire.agent.engine.journal.Journal;
import dev.holdfire.agent.engine.journal.Place;
import dev.holdfire.agent.engine.model.Errors;
import dev.holdfire.agent.engine.model.Tool;
import dev.holdfire.agent.engine.policy.Decisions;
import dev.holdfire.agent.engine.policy.Users;
import dev.holdfire.agent.heap.Held;
import dev.holdfire.agent.identity.Digest;
import dev.holdfire.agent.identity.Preview;
import dev.holdfire.agent.ledger.Clock;
import dev.holdfire.agent.ledger.Ending;
import dev.holdfire.agent.ledger.Entry;
import dev.holdfire.agent.ledger.LedgerException;
import dev.holdfire.agent.ledger.Origin;
import dev.holdfire.agent.ledger.Reason;
import dev.holdfire.agent.log.Log;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Puts a call into the ledger's terms: its claim, and its ending. */
public final class Recording {
  private final Clock clock;
  private final Journal journal;
  private final DoubtWatcher doubts;
  private final EarlierCalls earlierCalls;
  private final Describing describing;
  private final boolean storesArguments;

  public Recording(Settings settings, Clock clock, Journal journal, DoubtWatcher doubts) {
    this.doubts = doubts;
    this.clock = clock;
    this.journal = journal;
    this.earlierCalls = new EarlierCalls(journal, clock);
    boolean isDurable = settings.ledger().store() != LedgerLocation.Store.MEMORY;
    this.describing = new Describing(journal, isDurable);
    this.storesArguments = settings.captureContent() && isDurable;
  }

  /**
   * Notes a tool before its first call, so that the log can name the doubts that it won't match.
   */
  public void toolLoaded(Tool tool) {
    describing.toolLoaded(tool);
  }

  public void declareLoadedTools() {
    describing.declareLoadedTools();
  }

  /** How a call ended, for its entry. The claim's result is let go of unless it was applied. */
  public Ending endingOf(
      Call call, Claim claim, Outcome outcome, @Nullable Reason reason, @Nullable Throwable error) {
    if (outcome != Outcome.APPLIED) {
      claim.result().release();
    }
    if (outcome.isInDoubt()) {
      claim.endsInDoubt();
      Effects nested = call.nestedWrites();
      return new Ending(
          outcome,
          reason,
          clock.now(),
          Errors.className(error),
          call.hasObservations() ? call.observations().lostRequest() : null,
          call.items(),
          nested == null ? List.of() : nested.outermostInDoubt(),
          Held.NOTHING,
          error == null ? Held.NOTHING : Held.ifSmall(error),
          call.inputs().heldArguments().copy());
    }
    Held result = outcome == Outcome.APPLIED ? claim.result() : Held.NOTHING;
    return new Ending(
        outcome,
        reason,
        clock.now(),
        null,
        null,
        call.items(),
        List.of(),
        result,
        Held.NOTHING,
        Held.NOTHING);
  }

  /** Records the intent to write. False if the entry is no longer the one that was found. */
  boolean claim(Call call, EarlierCalls.Found met, List<Origin.Slot> slots) {
    TransactionPart transaction = call.transaction();
    Claim claim =
        journal.prepare(
            met.key(),
            met.entry(),
            runningEntry(call, met, slots),
            transaction == null ? null : transaction.entries());
    if (call.tool().isProbedInBackground()) {
      watch(call, claim, met.key());
    }
    // The call holds the claim before any I/O, so that its refusal ends the claim after a lack of
    // stack or heap half way.
    call.hold(claim);
    try {
      if (journal.make(claim)) {
        return true;
      }
    } catch (LedgerException fault) {
      call.dropClaim();
      throw fault;
    }
    call.dropClaim();
    return false;
  }

  /** A call does not depend on being watched. */
  private void watch(Call call, Claim claim, Digest key) {
    try {
      claim.whenInDoubt(doubts.prepare(call, key));
    } catch (RuntimeException | LinkageError fault) {
      Log.fault("A call to " + call.tool().name() + " will not be probed in the background", fault);
    }
  }

  void keepResult(Call call, @Nullable Object result) {
    HeldClaim held = call.heldClaim;
    if (held != null && call.outcome() == Outcome.APPLIED && call.mayBeReplayed()) {
      held.claim.keepResult(result);
    }
  }

  /** Ends the call's claim with its outcome, if it holds one. */
  void end(Call call, @Nullable Throwable error) {
    HeldClaim held = call.heldClaim;
    if (held == null) {
      return;
    }
    journal.end(
        held.claim, endingOf(call, held.claim, call.outcome(), call.conclusion().reason(), error));
    call.dropClaim();
    List<Place> places = call.admitted().places();
    if (call.outcome() == Outcome.APPLIED && !places.isEmpty()) {
      places.forEach(Place::moveOn);
    }
    RunComparison comparison = call.comparison();
    if (comparison != null && call.outcome() != Outcome.APPLIED) {
      comparison.markAfterFailure(clock.now());
    }
  }

  /** Gives up the claim of a call that is to leave nothing in the ledger, if it holds one. */
  void release(Call call) {
    HeldClaim held = call.heldClaim;
    if (held != null) {
      journal.release(held.claim);
      call.dropClaim();
    }
  }

  /** Whether a twin was refused on the entry that the call holds. */
  boolean hasTwin(Call call) {
    Digest key = call.heldClaim == null ? null : call.admitted().ledgerKey();
    Entry entry = key == null ? null : earlierCalls.at(key);
    return entry != null && entry.twinRefused();
  }

  /** Notes a twin that was turned down on trial, and so has not been counted. */
  void markAsTwin(Call twin) {
    Admitted admitted = twin.admitted();
    if (admitted.ledgerKey() != null && admitted.earlier() != null) {
      journal.countAttempt(admitted.ledgerKey(), admitted.earlier(), true);
    }
  }

  private Entry runningEntry(Call call, EarlierCalls.Found met, List<Origin.Slot> slots) {
    Entry earlier = met.entry();
    Entry inDoubt = earlier != null && earlier.outcome().isInDoubt() ? earlier : null;
    Origin.Windows windows = Decisions.windows(call.tool(), call.hasKey(), call.runs());
    if (inDoubt != null) {
      // An operator may have extended the hold.
      windows =
          windows.holdingDoubtFor(
              Math.max(windows.inDoubt(), inDoubt.origin().windows().inDoubt()));
    }
    Origin origin =
        new Origin(
            call.id(),
            call.tool().name(),
            call.identity().boundArguments(),
            call.firstSpan(),
            windows,
            slots,
            storesArguments ? preview(call) : null,
            Users.makerOf(call.asker(), earlier),
            met.sharedCall(),
            describing.of(call, inDoubt));
    // A twin that was refused may ask again after any later attempt of the invocation.
    boolean hasTwin =
        call.twinRefused()
            || (earlier != null && earlier.twinRefused() && earlier.id().equals(call.id()));
    Ending doubt = inDoubt == null ? null : inDoubt.ending();
    return new Entry(origin, call.number(), true, hasTwin, doubt);
  }

  private static @Nullable String preview(Call call) {
    try {
      return Preview.of(call.inputs().arguments());
    } catch (RuntimeException changedMeanwhile) {
      return null;
    }
  }
}
