package dev.holdfire.agent.engine.journal;

import dev.holdfire.agent.config.Settings;
import dev.holdfire.agent.engine.model.Attempt;
import dev.holdfire.agent.engine.model.InvocationIds;
import dev.holdfire.agent.engine.model.Tool;
import dev.holdfire.agent.heap.Held;
import dev.holdfire.agent.identity.Digest;
import dev.holdfire.agent.ledger.Clock;
import dev.holdfire.agent.ledger.Entry;
import dev.holdfire.agent.ledger.Ledger;
import dev.holdfire.agent.ledger.LedgerException;
import dev.holdfire.agent.ledger.Origin;
import dev.holdfire.agent.log.Log;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The successes whose results reached nobody, each kept for one replay.
 *
 * <p>A <em>channel</em> is one tool in one conversation, for one user. Its successes are stored
 * under the id of a note, so that one read shows that there are none, and one change drops them
 * all.
 */
public final class UnheardSuccesses {
  private static final long WAITING = 1;
  private static final long DELIVERED = 3;

  private final Journal journal;
  private final Ledger ledger;
  private final Clock clock;

  /**
   * A success that its caller has yet to hear of.
   *
   * @param asker the fingerprint by which its result is given out
   */
  public record Success(
      Digest channel, Digest call, Attempt attempt, long asker, @Nullable Object result) {}

  /** What a channel holds for one call. Either entry may be missing. */
  public record Found(Digest channel, @Nullable Entry note, @Nullable Entry success) {}

  public UnheardSuccesses(Journal journal, Clock clock) {
    this.journal = journal;
    this.ledger = journal.store();
    this.clock = clock;
  }

  /** It never throws: without the ledger, the repeat is refused anyway. */
  public void keep(Success success) {
    Tool tool = success.attempt.tool();
    long window = Settings.settled(tool.window()).toNanos();
    try {
      UUID note = renewNote(success.channel, tool.name(), window);
      Held result = ledger.keep(success.result);
      int n = 1;
      while (!put(Digest.of(note, success.call, n), success, result, window)) {
        n++;
      }
    } catch (LedgerException fault) {
      Log.warn(
          "unheard",
          () ->
              "Nobody heard of the success of %s (invocation %s), and a repeat may run: %s."
                  .formatted(tool.name(), success.attempt.id(), fault.getMessage()));
    }
  }

  /** The oldest success of this call that waits in the channel. */
  public Found find(Digest channel, Digest call) {
    Entry note = ledger.get(channel);
    if (note == null) {
      return new Found(channel, null, null);
    }
    Entry success;
    int n = 0;
    do {
      success = ledger.get(Digest.of(note.id(), call, ++n));
    } while (success != null && Notes.numberOf(success) == DELIVERED);
    return new Found(channel, note, success);
  }

  /** Uses a success up. False if another call has done so. */
  public boolean deliver(Entry success) {
    Origin.Slot slot = success.origin().slots().get(0);
    Origin.Slot used = new Origin.Slot(slot.key(), DELIVERED, slot.keep());
    return journal.replaceNote(
        slot.key(), success, Notes.of(success.origin().tool(), used, clock.now()));
  }

  /** The success of this invocation has been heard of after all. It never throws. */
  public void takeBack(Digest channel, Digest call, UUID invocation) {
    try {
      Entry success = find(channel, call).success;
      if (success != null && success.id().equals(invocation)) {
        deliver(success);
      }
    } catch (LedgerException unavailable) {
      // The next identical call gets the result once more, and the log has told of the ledger.
    }
  }

  /** Another write is about to run, after which an identical call may well be meant. */
  public void drop(Found found) {
    if (found.note != null) {
      journal.replaceNote(found.channel, found.note, null);
    }
  }

  private UUID renewNote(Digest channel, String tool, long window) {
    Origin.Slot slot = new Origin.Slot(channel, WAITING, window);
    while (true) {
      Entry old = ledger.get(channel);
      UUID id = old != null ? old.id() : InvocationIds.next(clock.now());
      if (journal.replaceNote(
          channel, old, Notes.of(id, tool, slot, Origin.NO_USER, clock.now()))) {
        return id;
      }
    }
  }

  private boolean put(Digest key, Success success, Held result, long window) {
    Entry there = ledger.get(key);
    if (there != null && Notes.numberOf(there) == WAITING) {
      return there.id().equals(success.attempt.id());
    }
    Origin.Slot slot = new Origin.Slot(key, WAITING, window);
    return journal.replaceNote(
        key, there, Notes.of(success.attempt, slot, success.asker, result, clock.now()));
  }
}
