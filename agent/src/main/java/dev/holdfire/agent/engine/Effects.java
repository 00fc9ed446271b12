package dev.holdfire.agent.engine;

import dev.holdfire.Outcome;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** What the writes inside one frame did: flags for all of them, and details of a limited number. */
final class Effects {
  private @Nullable Set<Call> running;
  private @Nullable Map<UUID, WriteRecord> ended;
  private boolean changedSomething;
  private @Nullable Attempt unrepeatable;
  private @Nullable Attempt unreplayable;

  synchronized void begin(Call write) {
    if (running == null) {
      running = new LinkedHashSet<>();
    }
    running.add(write);
  }

  /** For a call that turned out to be no write of its own. */
  synchronized void forget(Call write) {
    if (running != null) {
      running.remove(write);
    }
  }

  synchronized void end(Call write, WriteRecord record) {
    if (record.outcome() != Outcome.NOT_APPLIED) {
      changedSomething = true;
      if (write.tool.kind() == Tool.Kind.MUTATING) {
        Attempt attempt = write.attemptForLinks();
        unrepeatable = preferEnforced(unrepeatable, attempt);
        boolean hasResult = attempt.decision().isRun() || attempt.decision() == Decision.REPLAY;
        if (record.outcome() != Outcome.APPLIED || !hasResult || !write.isRecorded()) {
          unreplayable = preferEnforced(unreplayable, attempt);
        }
      }
    }
    list(record);
    forget(write);
  }

  void catchUp() {
    running().forEach(Call::catchUp);
  }

  synchronized boolean changedSomething() {
    return changedSomething || (running != null && !running.isEmpty());
  }

  /**
   * A write that running the frame again could repeat.
   *
   * @param replaying whether successes would be replayed
   */
  synchronized @Nullable Attempt unsafeToRepeat(boolean replaying) {
    Attempt culprit = replaying ? unreplayable : unrepeatable;
    for (Call write : running()) {
      if (write.tool.kind() == Tool.Kind.MUTATING) {
        culprit = preferEnforced(culprit, write.attemptForLinks());
      }
    }
    return culprit;
  }

  List<WriteRecord> records() {
    List<WriteRecord> records;
    List<Call> unfinished;
    synchronized (this) {
      records = new ArrayList<>(ended == null ? List.of() : ended.values());
      unfinished = running();
    }
    unfinished.stream()
        .limit(Newest.LIMIT)
        .forEach(write -> records.add(write.describe(Outcome.UNKNOWN, null)));
    return records;
  }

  synchronized List<UUID> endedInDoubt() {
    return ended == null
        ? List.of()
        : ended.values().stream()
            .filter(r -> r.outcome().isInDoubt())
            .map(WriteRecord::id)
            .toList();
  }

  private synchronized List<Call> running() {
    return running == null ? List.of() : List.copyOf(running);
  }

  /** When the list is full, a write in doubt takes the place of a settled one. */
  private void list(WriteRecord record) {
    if (ended == null) {
      ended = new LinkedHashMap<>();
    }
    if (ended.size() == Newest.LIMIT && !ended.containsKey(record.id())) {
      WriteRecord settled =
          !record.outcome().isInDoubt()
              ? null
              : ended.values().stream()
                  .filter(r -> !r.outcome().isInDoubt())
                  .findFirst()
                  .orElse(null);
      if (settled == null) {
        return;
      }
      ended.remove(settled.id());
    }
    ended.put(record.id(), record);
  }

  private static Attempt preferEnforced(@Nullable Attempt known, Attempt other) {
    return known != null && (known.tool().enforced() || !other.tool().enforced()) ? known : other;
  }
}
