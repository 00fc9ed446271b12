package dev.holdfire.agent.ledger;

import dev.holdfire.Outcome;
import dev.holdfire.agent.heap.Held;
import dev.holdfire.agent.identity.Digest;
import dev.holdfire.agent.ledger.Origin.Slot;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * One row of the ledger.
 *
 * @param attempts so far, refused and replayed ones included
 * @param twinRefused whether an identical call was refused while this one ran
 * @param ending of the last attempt that ran; a running entry keeps an earlier one in doubt
 * @param fence drawn anew for each claim, outcome and verdict. Counting an attempt keeps it, and so
 *     does a lapsed lease: the owner may still report until somebody else decides
 */
public record Entry(
    Origin origin,
    int attempts,
    boolean running,
    boolean twinRefused,
    @Nullable Ending ending,
    long fence) {

  /** With a fence of its own. */
  public Entry(
      Origin origin, int attempts, boolean running, boolean twinRefused, @Nullable Ending ending) {
    this(origin, attempts, running, twinRefused, ending, ThreadLocalRandom.current().nextLong());
  }

  public UUID id() {
    return origin.id();
  }

  /** A running attempt is in doubt. */
  public Outcome outcome() {
    return running || ending == null ? Outcome.UNKNOWN : ending.outcome();
  }

  public long expiresAt() {
    if (running || ending == null) {
      return Clock.NEVER;
    }
    Origin.Windows windows = origin.windows();
    return Clock.after(ending.at(), outcome().isInDoubt() ? windows.inDoubt() : windows.settled());
  }

  /** Whether an identical call would be refused or replayed now, as opposed to run. */
  public boolean holdsRepeats(long now) {
    if (running || ending == null || outcome().isInDoubt()) {
      return true;
    }
    return outcome() == Outcome.APPLIED
        && (twinRefused || now - ending.at() < origin.windows().replay());
  }

  /** Whether it ended in doubt and another invocation takes its place, as a later tick's does. */
  public boolean isDoubtThatYieldsTo(Entry next) {
    return !running && outcome().isInDoubt() && !id().equals(next.id());
  }

  public Entry withOneMoreAttempt(boolean isTwin) {
    int counted = attempts == Integer.MAX_VALUE ? attempts : attempts + 1;
    return new Entry(origin, counted, running, twinRefused || isTwin, ending, fence);
  }

  public Entry endedWith(Ending last) {
    return new Entry(origin, attempts, false, twinRefused, last);
  }

  /** The same for a verdict, or for null the attempt's own report. */
  public Entry endedWith(Ending last, @Nullable Verdict verdict) {
    if (verdict == null || ending == null) {
      return endedWith(last);
    }
    Origin.Windows windows = windowsAfter(verdict, ending.at(), last);
    return new Entry(origin.within(windows), attempts, false, twinRefused, last);
  }

  /** The fence stays, since the owner of a crashed call may still report. */
  public Entry heldFor(long window) {
    Origin longer = origin.within(origin.windows().holdingDoubtFor(window));
    return new Entry(longer, attempts, running, twinRefused, ending, fence);
  }

  private Origin.Windows windowsAfter(Verdict verdict, long heldSince, Ending found) {
    Origin.Windows before = origin.windows();
    // A hold without an end lasts until a verdict, and must not refuse for ever after one.
    long left =
        before.inDoubt() == Clock.NEVER
            ? before.settled()
            : Math.max(0, before.inDoubt() - (found.at() - heldSince));
    if (!verdict.keepsHold()) {
      return before.holdingDoubtFor(left);
    }
    // The entry lasts as long as anything that an amended verdict would have to change.
    long kept = origin.slots().stream().mapToLong(Slot::keep).reduce(left, Math::max);
    if (found.outcome() == Outcome.APPLIED) {
      long refused = Math.max(left, before.replay());
      return new Origin.Windows(left, Math.max(kept, refused), refused);
    }
    long replay = outcome() == Outcome.APPLIED ? 0 : before.replay();
    return new Origin.Windows(left, Math.max(kept, before.settled()), replay);
  }

  /**
   * What this entry leaves in the requests that it belongs to, if it is a success.
   *
   * @param byItsRun false if it was settled from outside, so that its own run has yet to meet it
   */
  public Map<Digest, Entry> receipts(boolean byItsRun) {
    if (origin.slots().isEmpty() || ending == null || outcome() != Outcome.APPLIED) {
      return Map.of();
    }
    Map<Digest, Entry> receipts = new LinkedHashMap<>();
    for (Slot slot : origin.slots()) {
      Slot place =
          byItsRun
              ? slot
              : new Slot(slot.key(), Slot.NO_RUN, slot.keep(), slot.request(), slot.keeps());
      Held result = slot.keeps() == Slot.Keeps.RESULT ? ending.result().copy() : Held.NOTHING;
      Ending copy = Ending.of(Outcome.APPLIED, ending.at(), result);
      receipts.put(slot.key(), asReceipt(place, copy));
    }
    return receipts;
  }

  /** This success as one request remembers it. */
  public Entry asReceipt(Slot slot, @Nullable Ending success) {
    long replay = slot.keeps() == Slot.Keeps.HINT ? 0 : slot.keep();
    Origin.Windows windows = new Origin.Windows(slot.keep(), slot.keep(), replay);
    Origin kept =
        new Origin(id(), origin.tool(), null, origin.firstSpan(), windows, List.of(slot))
            .madeBy(origin.user(), null);
    return new Entry(kept, attempts, false, false, success);
  }
}
