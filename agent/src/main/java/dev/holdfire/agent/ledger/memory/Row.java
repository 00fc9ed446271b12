package dev.holdfire.agent.ledger.memory;

import dev.holdfire.Outcome;
import dev.holdfire.agent.identity.Digest;
import dev.holdfire.agent.ledger.Ending;
import dev.holdfire.agent.ledger.Entry;
import dev.holdfire.agent.ledger.Particulars;
import org.jspecify.annotations.Nullable;

/** An entry that is kept whole. */
final class Row implements Stored, Forgettable {
  /** An entry with its key, origin, ending, span reference and places in the tables. */
  static final int BYTES = 560;

  private static final int DETAIL_BYTES = 96;
  private static final int TEXT_BYTES = 40;

  final Digest call;

  /** Whether it waits for an open transaction, which answers for its bytes. */
  boolean isUncommitted;

  private final boolean isVerdict;
  private final int ticket;
  private final long bytes;
  private Entry entry;

  Row(Digest call, Entry entry, int ticket, boolean isVerdict) {
    this.isVerdict = isVerdict;
    this.call = call;
    this.entry = entry;
    this.ticket = ticket;
    this.bytes = estimate(entry);
  }

  /** Whether it is a success whose repeat is replayed or refused. */
  static boolean holdsRepeats(Entry entry) {
    return entry.outcome() == Outcome.APPLIED
        && (entry.twinRefused() || entry.origin().windows().replay() > 0);
  }

  boolean isUnsettled() {
    return entry.outcome().isInDoubt();
  }

  @Override
  public Entry entry() {
    return entry;
  }

  @Override
  public String tool() {
    return entry.origin().tool();
  }

  @Override
  public int ticket() {
    return ticket;
  }

  @Override
  public long bytes() {
    return isUncommitted ? 0 : bytes;
  }

  /** A verdict is kept as long as a promise, since an amended one may have to hold repeats. */
  @Override
  public boolean holdsRepeats() {
    return isVerdict || holdsRepeats(entry);
  }

  @Override
  @SuppressWarnings("ReferenceEquality") // Each change makes a new entry.
  public boolean isStill(Entry seen) {
    return entry == seen;
  }

  @Override
  public boolean update(Entry next) {
    boolean isAlike =
        next.id().equals(entry.id())
            && next.running() == entry.running()
            && holdsRepeats(next) == holdsRepeats(entry)
            && estimate(next) == bytes;
    if (isAlike) {
      entry = next;
    }
    return isAlike;
  }

  static long bytesOf(@Nullable String text) {
    return text == null ? 0 : TEXT_BYTES + 2L * text.length();
  }

  @SuppressWarnings("ReferenceEquality") // Most calls share the one that says nothing.
  static long estimate(Entry entry) {
    long bytes = BYTES + (long) DETAIL_BYTES * entry.origin().slots().size();
    if (entry.origin().sharedCall() != null) {
      bytes += SetAside.BYTES;
    }
    Particulars whose = entry.origin().particulars();
    if (whose != Particulars.NONE) {
      bytes += DETAIL_BYTES + bytesOf(whose.scope()) + bytesOf(whose.user());
      bytes += bytesOf(whose.conversation()) + bytesOf(whose.traceId());
      bytes += bytesOf(whose.callerInvocation());
      for (String value : whose.shown().values()) {
        bytes += DETAIL_BYTES + bytesOf(value);
      }
    }
    Ending ending = entry.ending();
    if (ending != null) {
      bytes += bytesOf(ending.lostRequest());
      bytes += (long) DETAIL_BYTES * ending.nestedInDoubt().size();
      for (String item : ending.items().keySet()) {
        bytes += DETAIL_BYTES + 2L * item.length();
      }
    }
    return bytes;
  }
}
