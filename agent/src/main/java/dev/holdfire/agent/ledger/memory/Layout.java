package dev.holdfire.agent.ledger.memory;

import dev.holdfire.Outcome;
import dev.holdfire.agent.identity.Digest;
import dev.holdfire.agent.ledger.Ending;
import dev.holdfire.agent.ledger.Entry;
import dev.holdfire.agent.ledger.Origin;
import dev.holdfire.agent.ledger.Origin.Slot;
import dev.holdfire.agent.ledger.Origin.Windows;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the successes of one {@link Page} have in common, so that none of them has to store it. */
record Layout(
    String tool,
    Windows windows,
    boolean hasKey,
    boolean isReceipt,
    boolean twinRefused,
    boolean hasUser,
    boolean hasSpan) {

  /** Null unless it is a success that a few numbers can stand for. */
  static @Nullable Layout of(Digest call, Entry entry) {
    Origin origin = entry.origin();
    Ending ending = entry.ending();
    if (ending == null
        || entry.outcome() != Outcome.APPLIED
        || entry.attempts() < 1
        || entry.attempts() > Page.MAX_ATTEMPTS
        || !ending.items().isEmpty()
        || origin.sharedCall() != null) {
      return null;
    }
    return new Layout(
        origin.tool(),
        origin.windows(),
        origin.boundArguments() != null,
        isReceipt(call, entry),
        entry.twinRefused(),
        origin.user() != Origin.NO_USER,
        origin.firstSpan() != null);
  }

  /** Any other success needs its slots no more, since it has left its receipts in them. */
  static boolean isReceipt(Digest call, Entry entry) {
    List<Slot> slots = entry.origin().slots();
    return !slots.isEmpty() && slots.get(0).key().equals(call);
  }

  /** Every success is looked up by it, and a record's own method took a tenth of a write's time. */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Layout that
        && tool.equals(that.tool)
        && windows.inDoubt() == that.windows.inDoubt()
        && windows.settled() == that.windows.settled()
        && windows.replay() == that.windows.replay()
        && hasKey == that.hasKey
        && isReceipt == that.isReceipt
        && twinRefused == that.twinRefused
        && hasUser == that.hasUser
        && hasSpan == that.hasSpan;
  }

  @Override
  public int hashCode() {
    return 31 * tool.hashCode() + Long.hashCode(windows.replay());
  }

  boolean holdsRepeats() {
    return twinRefused || windows.replay() > 0;
  }
}
