package dev.holdfire.agent.engine;

import dev.holdfire.Outcome;
import dev.holdfire.ProbeResult;
import dev.holdfire.agent.heap.Held;
import dev.holdfire.agent.identity.Digest;
import dev.holdfire.agent.ledger.Clock;
import dev.holdfire.agent.ledger.Ending;
import dev.holdfire.agent.ledger.Entry;
import dev.holdfire.agent.ledger.Ledger;
import dev.holdfire.agent.ledger.Origin.Slot;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Writes outcomes to the ledger: a call's own, a probe's finding, and a person's word. */
final class Journal {
  private final Ledger ledger;
  private final Receipts receipts;
  private final Clock clock;

  Journal(Ledger ledger, Receipts receipts, Clock clock) {
    this.ledger = ledger;
    this.receipts = receipts;
    this.clock = clock;
  }

  /** Ends the call's claim. If this throws, the entry stays running, which refuses repeats. */
  void record(Call call, @Nullable Object result, @Nullable Throwable error, boolean hasResult) {
    end(call.identity().digest(), call.id(), ending(call, result, error, hasResult), true);
    call.claimed = false;
    if (call.outcome == Outcome.APPLIED) {
      call.places.forEach(Receipts.Place::moveOn);
    }
  }

  /** Gives up the claim of a call whose body does not begin, as if it had not been made. */
  void release(Call call) {
    if (call.claimed) {
      Entry earlier = call.earlier;
      change(call.identity().digest(), call.id(), running -> earlier);
      call.claimed = false;
    }
  }

  boolean resolve(UUID id, Outcome outcome) {
    return resolve(id, Ending.of(outcome, clock.now(), Held.NOTHING), ending -> true);
  }

  /** Has no effect if the call has been run again since the probe was asked. */
  boolean resolveByProbe(UUID id, Ending asked, ProbeResult found) {
    Held result = found.outcome() == Outcome.APPLIED ? replayable(found.value()) : Held.NOTHING;
    boolean isResolved =
        resolve(id, Ending.of(found.outcome(), clock.now(), result), asked::equals);
    if (!isResolved) {
      result.release();
    }
    return isResolved;
  }

  private boolean resolve(UUID id, Ending verdict, Predicate<Ending> isMeant) {
    Deque<UUID> nested = new ArrayDeque<>();
    boolean isResolved = resolveOne(id, verdict, isMeant, nested);
    Ending alike = Ending.of(verdict.outcome(), verdict.at(), Held.NOTHING);
    while (!nested.isEmpty()) {
      resolveOne(nested.remove(), alike, ending -> true, nested);
    }
    return isResolved;
  }

  private boolean resolveOne(
      UUID id, Ending verdict, Predicate<Ending> isMeant, Deque<UUID> nested) {
    while (true) {
      Digest key = ledger.findUnsettled(id);
      Entry entry = key == null ? null : ledger.get(key);
      if (key == null || entry == null || entry.running() || !entry.id().equals(id)) {
        return false;
      }
      Ending doubt = entry.ending();
      if (doubt == null || !doubt.outcome().isInDoubt() || !isMeant.test(doubt)) {
        return false;
      }
      // Claimed first, so that of two verdicts only one leaves receipts.
      Entry claimed = new Entry(entry.origin(), entry.attempts(), true, entry.twinRefused(), null);
      if (ledger.replace(key, entry, claimed)) {
        end(key, id, verdict, false);
        nested.addAll(doubt.nestedInDoubt());
        return true;
      }
    }
  }

  private void end(Digest key, UUID id, Ending ending, boolean byItsRun) {
    change(key, id, running -> withReceipts(running, ending, byItsRun));
  }

  /** Does nothing unless the invocation is still running. Its twins change the entry meanwhile. */
  private void change(Digest key, UUID id, Function<Entry, @Nullable Entry> next) {
    Entry entry;
    do {
      entry = ledger.get(key);
    } while (entry != null
        && entry.running()
        && entry.id().equals(id)
        && !ledger.replace(key, entry, next.apply(entry)));
  }

  private Entry withReceipts(Entry running, Ending ending, boolean byItsRun) {
    Ending doubt = running.ending();
    if (ending.outcome() == Outcome.NOT_APPLIED && doubt != null) {
      // This attempt changed nothing, but an earlier one of the same call still may have.
      return running.endedWith(doubt);
    }
    if (ending.outcome() == Outcome.APPLIED) {
      for (Slot slot : running.origin().slots()) {
        receipts.write(
            running, ending, byItsRun ? slot : new Slot(slot.key(), Slot.NO_RUN, slot.keep()));
      }
    }
    return running.endedWith(ending);
  }

  private Ending ending(
      Call call, @Nullable Object result, @Nullable Throwable error, boolean hasResult) {
    Outcome outcome = call.outcome;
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
    boolean mayBeReplayed = call.hasKey() || call.tool.dedupe() > 0 || !call.places.isEmpty();
    Held held =
        outcome == Outcome.APPLIED && hasResult && mayBeReplayed
            ? replayable(result)
            : Held.NOTHING;
    return new Ending(
        outcome, clock.now(), null, call.items(), List.of(), held, Held.NOTHING, Held.NOTHING);
  }

  /** The first caller uses a stream up. */
  private static Held replayable(@Nullable Object result) {
    return Digest.isOneShot(result) ? Held.NOTHING : Held.of(result);
  }
}
