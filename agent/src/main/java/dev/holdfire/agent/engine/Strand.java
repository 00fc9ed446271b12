package dev.holdfire.agent.engine;

import dev.holdfire.agent.heap.WeakIdentityMap;
import org.jspecify.annotations.Nullable;

/** One thread's frames and failure counts. Not inheritable, which would leak into pools. */
final class Strand {
  private static final WeakIdentityMap<Thread, Strand> PREPARED = new WeakIdentityMap<>();
  private static final ThreadLocal<Strand> CURRENT = ThreadLocal.withInitial(Strand::adopt);

  /** Hides a borrowed frame too, from a task that was handed over under none. */
  private static final Frame NO_FRAME = new Section(null, null, null);

  /** The repeat whose probe this thread is running. */
  @Nullable Call probing;

  boolean isReadingTenant;

  private @Nullable Thread owner;
  private @Nullable Frame top;
  private @Nullable Frame borrowed;
  private @Nullable String startedFor;
  private @Nullable Tallies tallies;

  static Strand current() {
    return CURRENT.get();
  }

  static void prepare(Thread thread, @Nullable Frame top, @Nullable Frame borrowed) {
    Strand strand = new Strand();
    strand.top = top;
    strand.borrowed = borrowed;
    strand.startedFor = borrowed != null && borrowed.reading != null ? borrowed.scope : null;
    PREPARED.update(thread, earlier -> earlier != null ? earlier : strand);
  }

  private static Strand adopt() {
    Strand prepared = PREPARED.remove(Thread.currentThread());
    Strand strand = prepared != null ? prepared : new Strand();
    strand.owner = Thread.currentThread();
    return strand;
  }

  boolean isCurrent() {
    return owner == Thread.currentThread();
  }

  @Nullable Frame frame() {
    // A section that was closed out of order, or from another thread, ends when it comes to the
    // top.
    while (top instanceof Section section && section.isClosed() && section.isEnteredOn(this)) {
      section.leave();
    }
    while (borrowed != null && !borrowed.isUnderWay()) {
      borrowed = borrowed.parent();
    }
    return top == null ? borrowed : top == NO_FRAME ? null : top;
  }

  /** The tenant of the thread that started this one. No frame says when that work ends. */
  @Nullable String startedFor() {
    return top == null ? startedFor : null;
  }

  @Nullable Frame swap(@Nullable Frame next) {
    Frame earlier = top;
    // Even a store that changes nothing costs the collector's barrier, and every task comes here.
    if (earlier != next) {
      top = next;
    }
    return earlier;
  }

  /** Leaves the thread with no frame, and returns what {@link #swap} takes to undo that. */
  @Nullable Frame hide() {
    return swap(borrowed == null && startedFor == null ? null : NO_FRAME);
  }

  Tallies tallies() {
    if (tallies == null) {
      tallies = new Tallies();
    }
    return tallies;
  }
}
