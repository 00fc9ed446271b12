package dev.holdfire.agent.engine.transaction;

import dev.holdfire.Outcome;
import dev.holdfire.agent.engine.call.Call;
import dev.holdfire.agent.engine.call.Recording;
import dev.holdfire.agent.engine.call.Settlement;
import dev.holdfire.agent.engine.journal.Claim;
import dev.holdfire.agent.engine.journal.Journal;
import dev.holdfire.agent.engine.journal.Place;
import dev.holdfire.agent.engine.journal.UncommittedEntries;
import dev.holdfire.agent.engine.model.TransactionOutcome;
import dev.holdfire.agent.engine.policy.Outcomes;
import dev.holdfire.agent.ledger.LedgerException;
import dev.holdfire.agent.log.Log;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The writes inside one outermost transaction. Each ends twice: for the time being as its body
 * ends, which only that transaction and the frames around it get to know, and for good as its
 * transactions end.
 */
final class TransactionBook {
  /** A write costs about a kilobyte until it is concluded. */
  private static final long MAX_WRITES = Runtime.getRuntime().maxMemory() / 3_000;

  final UncommittedEntries entries;

  private final Journal journal;
  private final Recording recording;
  private final Settlement settlement;
  private final Set<Enlistment> writes = new HashSet<>();
  private final Map<UUID, Enlistment> waiting = new HashMap<>();

  TransactionBook(Journal journal, Recording recording, Settlement settlement) {
    this.entries = new UncommittedEntries(journal);
    this.journal = journal;
    this.recording = recording;
    this.settlement = settlement;
  }

  synchronized void add(Enlistment write) {
    if (writes.size() >= MAX_WRITES) {
      throw new LedgerException(
          "its transaction holds "
              + MAX_WRITES
              + " writes, the most that this heap allows; commit in smaller batches");
    }
    writes.add(write);
  }

  synchronized void remove(Enlistment write) {
    writes.remove(write);
    waiting.remove(write.call.id(), write);
  }

  synchronized void beginWaiting(Enlistment write, @Nullable Claim claim) {
    if (claim != null) {
      entries.hold(claim);
    }
    waiting.put(write.call.id(), write);
  }

  synchronized @Nullable Enlistment waitingAs(UUID invocation) {
    return waiting.get(invocation);
  }

  /** Gives a write and its repeats their final outcome. After a fault the write is in doubt. */
  synchronized void conclude(
      Enlistment write,
      @Nullable Claim claim,
      List<Enlistment> repeats,
      TransactionOutcome transaction,
      @Nullable Throwable failure) {
    Call call = write.call;
    try {
      Throwable own = write.provisional().error();
      Outcomes.Finding finding = settlement.outcomeAfter(call, transaction, own);
      Outcome outcome = finding.outcome();
      boolean stands =
          transaction == TransactionOutcome.COMMITTED
              ? outcome == call.outcome()
              : outcome == Outcome.APPLIED;
      if (claim != null && stands) {
        entries.keep(claim);
      } else if (claim != null) {
        entries.revise(
            claim,
            outcome,
            () ->
                recording.endingOf(
                    call, claim, outcome, finding.reason(), own != null ? own : failure));
        vacatePlaces(write);
        repeats.forEach(TransactionBook::vacatePlaces);
      }
      if (claim != null) {
        entries.publishIfFirst(claim);
      }
      settlement.conclude(call, finding, write.provisional(), failure);
      repeats.forEach(
          repeat -> settlement.conclude(repeat.call, finding, repeat.provisional(), null));
    } catch (Throwable fault) {
      if (claim != null) {
        journal.leaveInDoubt(claim);
      }
      Log.fault("The outcome of invocation " + call.id() + " could not be recorded", fault);
    }
  }

  private static void vacatePlaces(Enlistment write) {
    write.call.admitted().places().forEach(Place::vacate);
  }
}
