package dev.holdfire.agent.engine.journal;

import dev.holdfire.agent.heap.Held;
import dev.holdfire.agent.identity.Digest;
import dev.holdfire.agent.ledger.Clock;
import dev.holdfire.agent.ledger.Entry;
import dev.holdfire.agent.ledger.Ledger;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** One attempt's running entry. Its fence keeps it from changing what was decided after it. */
public final class Claim {
  /** Past these, a commit for each item would slow a bulk write down too much. */
  private static final int ITEMS_NOTED_AT_ONCE = 100;

  private static final long NOTE_ITEMS_EVERY = Duration.ofMillis(100).toNanos();

  /** The ledger as the attempt's transaction sees it, on whichever thread the attempt ends. */
  final Ledger ledger;

  final Digest key;
  final Entry entry;
  private @Nullable Runnable whenInDoubt;
  final @Nullable Entry displaced;

  private Held result = Held.NOTHING;
  private int itemsNoted;
  private long noteItemsAt;

  Claim(Ledger ledger, Digest key, @Nullable Entry displaced, Entry entry) {
    this.ledger = ledger;
    this.key = key;
    this.displaced = displaced;
    this.entry = entry;
  }

  /** What a success is to replay. */
  public Held result() {
    return result;
  }

  /** Takes the result as it is now, since the success may be recorded only later. */
  public void keepResult(@Nullable Object value) {
    result = ledger.keep(value);
  }

  boolean isDueToNoteItems(long now) {
    return noteItemsAt != Clock.NEVER && (itemsNoted < ITEMS_NOTED_AT_ONCE || now >= noteItemsAt);
  }

  void notedItems(long now) {
    itemsNoted = Math.min(itemsNoted + 1, ITEMS_NOTED_AT_ONCE);
    noteItemsAt = now + NOTE_ITEMS_EVERY;
  }

  void stopNotingItems() {
    noteItemsAt = Clock.NEVER;
  }

  public void whenInDoubt(Runnable action) {
    whenInDoubt = action;
  }

  public void endsInDoubt() {
    if (whenInDoubt != null) {
      whenInDoubt.run();
    }
  }
}
