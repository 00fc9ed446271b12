package dev.holdfire.agent.engine.call;

import dev.holdfire.Outcome;
import dev.holdfire.agent.engine.model.Attempt;
import dev.holdfire.agent.engine.model.BoundedMap;
import dev.holdfire.agent.engine.model.Decision;
import dev.holdfire.agent.engine.model.InnerTransactions;
import dev.holdfire.agent.engine.model.TransactionOutcome;
import dev.holdfire.agent.engine.model.WriteRecord;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** What the writes inside one frame did: flags for all of them, and details of a limited number. */
public final class Effects {
  private final Set<Call> running = new LinkedHashSet<>();

  /**
   * The writes that have ended in a transaction which is still open. They set no flag until it
   * ends.
   */
  private final Map<Call, WriteRecord> uncommitted = new LinkedHashMap<>();

  private final Map<UUID, WriteRecord> settled = new LinkedHashMap<>();
  private final Map<UUID, WriteRecord> inDoubt = new LinkedHashMap<>();

  /** The writes in doubt that are not inside another write in doubt. */
  private final Set<UUID> outermostInDoubt = new LinkedHashSet<>();

  private InnerTransactions transactionsInside = InnerTransactions.NONE;
  private boolean changedSomething;
  private @Nullable Attempt unrepeatable;
  private @Nullable Attempt unreplayable;
  private boolean isAbandoned;
  private long abandonedUntil;

  /**
   * Counts a write that begins, unless the frame is abandoned. One lock covers this and {@link
   * #abandon}, so a write is either seen by the decision to retry, or refused after it.
   */
  synchronized boolean begin(Call write, long now) {
    if (isAbandoned && now < abandonedUntil) {
      return false;
    }
    running.add(write);
    return true;
  }

  /** Refuses writes for a limited time, since a task that the frame started may serve others. */
  public synchronized void abandon(long until) {
    if (!isAbandoned) {
      isAbandoned = true;
      abandonedUntil = until;
    }
  }

  public synchronized boolean isAbandoned() {
    return isAbandoned;
  }

  /** Drops a call that has turned out to be no write of its own. */
  synchronized void forget(Call write) {
    running.remove(write);
  }

  /**
   * Ends a write whose transaction may yet give it another outcome. {@link #end} follows in any
   * case.
   */
  synchronized void endForNow(Call write, WriteRecord record) {
    uncommitted.put(write, record);
    if (record.outcome().isInDoubt()) {
      noteInDoubt(record.id());
    }
    list(record);
    running.remove(write);
  }

  synchronized void end(Call write, WriteRecord record) {
    WriteRecord provisional = uncommitted.remove(write);
    // A transaction ends its writes latest first, and an earlier attempt must not hide a later.
    boolean isLatest = provisional == null || !listsAnotherAttempt(provisional);
    if (provisional != null && isLatest) {
      outermostInDoubt.remove(record.id());
    }
    // Nothing says that an unclassified tool which gave an answer has changed anything.
    boolean isKnownWrite = write.tool().isDeclaredWrite() || write.conclusion().forbidsRepeat();
    if (isKnownWrite && record.outcome() != Outcome.NOT_APPLIED) {
      changedSomething = true;
      if (write.conclusion().forbidsRepeat()) {
        Attempt attempt = write.attemptForLinks();
        unrepeatable = preferEnforced(unrepeatable, attempt);
        if (!canBeReplayed(write)) {
          unreplayable = preferEnforced(unreplayable, attempt);
        }
      }
    }
    if (isLatest) {
      if (isKnownWrite && record.outcome().isInDoubt()) {
        noteInDoubt(record.id());
      }
      list(record);
    }
    running.remove(write);
  }

  /**
   * Takes over what happened inside a nested write. Writes report only to the nearest one around
   * them, or a tool that recurses would cost the square of its depth.
   */
  void absorb(Effects nested, Outcome itsOutcome, boolean isFinal) {
    List<WriteRecord> records = nested.records();
    boolean changed = isFinal && nested.changedSomething();
    List<UUID> uncovered = itsOutcome.isInDoubt() ? List.of() : nested.outermostInDoubt();
    synchronized (this) {
      changedSomething |= changed;
      records.forEach(this::list);
      uncovered.forEach(this::noteInDoubt);
    }
  }

  public synchronized void transactionEnded(TransactionOutcome outcome) {
    transactionsInside = transactionsInside.and(outcome, false);
  }

  /** Whether transactions ran inside the frame, and have undone all that it did. */
  public synchronized boolean wereRolledBack() {
    return transactionsInside.allUndone() && !changedSomething();
  }

  void catchUp() {
    running().forEach(Call::catchUp);
  }

  synchronized boolean changedSomething() {
    return changedSomething || !running.isEmpty() || !uncommitted.isEmpty();
  }

  /**
   * A write that running the frame again could repeat.
   *
   * @param replaying whether successes would be replayed
   */
  public synchronized @Nullable Attempt unsafeToRepeat(boolean replaying) {
    Attempt culprit = replaying ? unreplayable : unrepeatable;
    for (Call write : running) {
      if (write.tool().isUnsafeToRepeat()) {
        culprit = preferEnforced(culprit, write.attemptForLinks());
      }
    }
    for (Call write : uncommitted.keySet()) {
      if (write.conclusion().forbidsRepeat() && !(replaying && canBeReplayed(write))) {
        culprit = preferEnforced(culprit, write.attemptForLinks());
      }
    }
    return culprit;
  }

  public List<WriteRecord> records() {
    List<WriteRecord> records;
    List<Call> unfinished;
    synchronized (this) {
      records = new ArrayList<>(settled.values());
      records.addAll(inDoubt.values());
      unfinished = running();
    }
    for (Call write : unfinished.subList(0, Math.min(unfinished.size(), BoundedMap.LIMIT))) {
      records.add(write.describe(Outcome.UNKNOWN, null));
    }
    return records;
  }

  synchronized List<UUID> outermostInDoubt() {
    return List.copyOf(outermostInDoubt);
  }

  private synchronized List<Call> running() {
    return List.copyOf(running);
  }

  private void noteInDoubt(UUID id) {
    if (outermostInDoubt.size() < BoundedMap.LIMIT) {
      outermostInDoubt.add(id);
    }
  }

  /** When the list is full, a write in doubt takes the place of a settled one. */
  private void list(WriteRecord record) {
    settled.remove(record.id());
    inDoubt.remove(record.id());
    boolean isInDoubt = record.outcome().isInDoubt();
    if (settled.size() + inDoubt.size() == BoundedMap.LIMIT) {
      if (!isInDoubt || settled.isEmpty()) {
        return;
      }
      settled.remove(settled.keySet().iterator().next());
    }
    (isInDoubt ? inDoubt : settled).put(record.id(), record);
  }

  @SuppressWarnings("ReferenceEquality")
  private boolean listsAnotherAttempt(WriteRecord record) {
    WriteRecord listed = settled.getOrDefault(record.id(), inDoubt.get(record.id()));
    return listed != null && listed != record;
  }

  private static boolean canBeReplayed(Call write) {
    Decision decision = write.attempt().decision();
    return write.outcome() == Outcome.APPLIED
        && (decision.isRun() || decision == Decision.REPLAY)
        && write.isRecorded();
  }

  private static Attempt preferEnforced(@Nullable Attempt known, Attempt other) {
    return known != null && (known.tool().enforced() || !other.tool().enforced()) ? known : other;
  }
}
