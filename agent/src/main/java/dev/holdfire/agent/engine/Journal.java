package dev.holdfire.agent.engine;

import dev.holdfire.Outcome;
import dev.holdfire.agent.config.LedgerLocation.Store;
import dev.holdfire.agent.config.Settings;
import dev.holdfire.agent.heap.Held;
import dev.holdfire.agent.identity.Digest;
import dev.holdfire.agent.identity.Preview;
import dev.holdfire.agent.ledger.Clock;
import dev.holdfire.agent.ledger.Ending;
import dev.holdfire.agent.ledger.Entry;
import dev.holdfire.agent.ledger.Ledger;
import dev.holdfire.agent.ledger.LedgerException;
import dev.holdfire.agent.ledger.Origin;
import dev.holdfire.agent.ledger.Verdict;
import dev.holdfire.agent.log.Log;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Writes a call's intent and its outcome to the ledger, and sees them through a store's faults. */
final class Journal {
  private static final Verdict BY_APPLICATION = new Verdict("Holdfire.resolve", null);

  /** For how long a claim whose answer was lost may still turn up in the store. */
  private static final long LATE_CLAIM = Duration.ofSeconds(30).toNanos();

  /** A store that is nearly full may take an outcome without a result of this size. */
  private static final long LARGE_RESULT = 16_000;

  final Verdicts verdicts;

  private final Ledger ledger;
  private final Clock clock;
  private final boolean storesArguments;
  final Backlog backlog = new Backlog();

  Journal(Ledger ledger, Clock clock, Settings settings) {
    this.ledger = ledger;
    this.clock = clock;
    this.verdicts = new Verdicts(ledger, clock);
    this.storesArguments = settings.captureContent() && settings.ledger().store() != Store.MEMORY;
  }

  /**
   * The entry that a call meets.
   *
   * @param mayGuess whether a wrong null does no harm, because a claim will follow and fail
   */
  @Nullable Entry look(Digest call, boolean mayGuess) {
    backlog.catchUp(call);
    return mayGuess && ledger.isLikelyNew(call) ? null : ledger.get(call);
  }

  /** Records the intent. False if the entry is no longer {@code earlier}. */
  boolean claim(Call call, @Nullable Entry earlier, Origin origin) {
    Ending doubt = earlier != null && earlier.outcome().isInDoubt() ? earlier.ending() : null;
    Origin described = storesArguments ? origin.withArguments(preview(call)) : origin;
    Entry entry = new Entry(described, call.number(), true, call.twinRefused, doubt);
    // A future may end on a thread that is outside the call's transaction.
    Enlistment enlisted = call.enlistment;
    Ledger seen = enlisted == null ? ledger : enlisted.transaction.ledger;
    Claim claim = new Claim(seen, clock, call.identity().digest(), earlier, entry);
    // Set first: after a lack of stack or heap half way, settling the refusal ends the claim.
    call.claim = claim;
    call.claimed = true;
    try {
      call.claimed = claim.make();
      return call.claimed;
    } catch (LedgerException fault) {
      call.claimed = false;
      if (fault.mayHaveBeenStored()) {
        releaseIfItTurnsUp(claim);
      }
      throw fault;
    }
  }

  /** Takes the result as it is now, for a success that may be recorded later. */
  void keepResult(Call call, @Nullable Object result) {
    boolean mayBeReplayed = call.hasKey() || call.tool.dedupe() > 0 || !call.places.isEmpty();
    if (call.claimed && mayBeReplayed) {
      Objects.requireNonNull(call.claim).result = ledger.keep(result);
    }
  }

  /** Ends the call's claim. Until the ledger knows, the entry runs on, which refuses repeats. */
  void record(Call call, @Nullable Object result, @Nullable Throwable error, boolean hasResult) {
    if (hasResult && call.outcome == Outcome.APPLIED) {
      keepResult(call, result);
    }
    Claim claim = Objects.requireNonNull(call.claim);
    Ending ending = ending(call, claim, error);
    try {
      claim.end(ending);
    } catch (LedgerException fault) {
      backlog.add(claim.call, () -> endLate(claim, ending));
      warnUnrecorded(call, fault);
    }
    forget(call);
    if (call.outcome == Outcome.APPLIED && !call.places.isEmpty()) {
      call.places.forEach(Receipts.Place::moveOn);
    }
  }

  /** Gives up the claim of a call that is to leave no trace, as if it had not been made. */
  void release(Call call) {
    if (call.claimed) {
      Claim claim = Objects.requireNonNull(call.claim);
      claim.result.release();
      try {
        claim.release();
      } catch (LedgerException fault) {
        releaseIfItTurnsUp(claim);
      }
      forget(call);
    }
  }

  /** The result of a success, if it can be had as what this call returns. */
  Held.@Nullable Box resultFor(Call call, Entry success) {
    Held result = Objects.requireNonNull(success.ending()).result();
    return ledger.restore(result, call.method.resultType(), call.receiver());
  }

  boolean resolve(UUID id, Outcome outcome) {
    backlog.catchUpAll();
    return verdicts.resolve(id, outcome, BY_APPLICATION);
  }

  /** Frames outlive their calls, and must not keep results. */
  private static void forget(Call call) {
    call.claimed = false;
    call.claim = null;
  }

  private void releaseIfItTurnsUp(Claim claim) {
    AtomicLong watchUntil = new AtomicLong(Clock.NEVER);
    backlog.add(
        claim.call,
        () ->
            claim.release()
                || clock.now() > watchUntil.accumulateAndGet(clock.now() + LATE_CLAIM, Math::min));
  }

  static boolean endLate(Claim claim, Ending ending) {
    try {
      claim.end(ending);
    } catch (LedgerException fault) {
      if (ending.result().bytes() < LARGE_RESULT) {
        throw fault;
      }
      claim.end(ending.withoutResult());
    }
    return true;
  }

  private Ending ending(Call call, Claim claim, @Nullable Throwable error) {
    Outcome outcome = call.outcome;
    if (outcome != Outcome.APPLIED) {
      claim.result.release();
    }
    if (outcome.isInDoubt()) {
      return new Ending(
          outcome,
          clock.now(),
          Errors.className(error),
          call.items(),
          call.nested().outermostInDoubt(),
          Held.NOTHING,
          error == null ? Held.NOTHING : Held.ifSmall(error),
          call.heldArguments().copy());
    }
    Held result = outcome == Outcome.APPLIED ? claim.result : Held.NOTHING;
    return new Ending(
        outcome, clock.now(), null, call.items(), List.of(), result, Held.NOTHING, Held.NOTHING);
  }

  private static @Nullable String preview(Call call) {
    try {
      return Preview.of(call.arguments());
    } catch (RuntimeException changedMeanwhile) {
      return null;
    }
  }

  private static void warnUnrecorded(Call call, LedgerException fault) {
    Log.warn(
        "unrecorded",
        () ->
            "The outcome of %s (invocation %s) is %s, and is not recorded yet: %s. Repeats are refused until it is."
                .formatted(call.tool.name(), call.id(), call.outcome, fault.getMessage()));
  }
}
