package dev.holdfire.agent.engine.frame;

import dev.holdfire.agent.heap.WeakIdentityMap;
import org.jspecify.annotations.Nullable;

/**
 * One thread's frames and failure counts. It is not inheritable, which would leak it into pools.
 */
public final class ThreadState {
  private static final WeakIdentityMap<Thread, ThreadState> PREPARED = new WeakIdentityMap<>();
  private static final ThreadLocal<ThreadState> CURRENT =
      ThreadLocal.withInitial(ThreadState::adopt);

  /** Hides a borrowed frame too, from a task that was handed over under none. */
  private static final Frame NO_FRAME = new ScopeFrame(null, Caller.NOBODY);

  private boolean isReadingCaller;

  private @Nullable Thread owner;
  private @Nullable Frame top;
  private @Nullable Frame borrowed;
  private Caller startedFor = Caller.NOBODY;

  /** How many jobs the thread is inside. One that waits in a join runs others meanwhile. */
  private int jobs;

  private @Nullable JobCounts jobCounts;

  /** The counts of the innermost job that has called a tool, and of those around it. */
  private record JobCounts(int job, FailureCounts counts, @Nullable JobCounts outer) {}

  public static ThreadState current() {
    return CURRENT.get();
  }

  static void prepare(Thread thread, @Nullable Frame top, @Nullable Frame borrowed) {
    ThreadState state = new ThreadState();
    state.top = top;
    state.borrowed = borrowed;
    state.startedFor =
        borrowed != null && borrowed.caller().isFromThread() ? borrowed.caller() : Caller.NOBODY;
    PREPARED.update(thread, earlier -> earlier != null ? earlier : state);
  }

  private static ThreadState adopt() {
    ThreadState prepared = PREPARED.remove(Thread.currentThread());
    ThreadState state = prepared != null ? prepared : new ThreadState();
    state.owner = Thread.currentThread();
    return state;
  }

  public boolean isCurrent() {
    return owner == Thread.currentThread();
  }

  @Nullable Frame frame() {
    // A block that was closed out of order, or from another thread, ends when it comes to the top.
    while (top instanceof Block block && block.isClosed() && block.isEnteredOn(this)) {
      block.leave();
    }
    while (borrowed != null && !borrowed.isUnderWay()) {
      borrowed = borrowed.parent();
    }
    return top == null ? borrowed : top == NO_FRAME ? null : top;
  }

  /** Its own innermost frame, as {@link #swap} would return it. */
  public @Nullable Frame top() {
    return top;
  }

  /**
   * A coroutine gives the thread back. The blocks that it has opened here go with it, so that they
   * do not end on this thread for the coroutines that it has started.
   */
  public void leaveCoroutine(@Nullable Frame displaced) {
    Frame frame = top;
    while (frame != displaced
        && frame instanceof Block block
        && block.isEnteredOn(this)
        && (displaced == null || block.isClosed() || !displaced.isWithin(block))) {
      frame = block.untie();
    }
    swap(displaced);
  }

  /** Whom the thread that started this one worked for. That holds for life, as no frame ends it. */
  Caller startedFor() {
    return top == null ? startedFor : Caller.NOBODY;
  }

  /** False if this thread is reading its caller already, further up the stack. */
  boolean beginReadingCaller() {
    boolean wasReading = isReadingCaller;
    isReadingCaller = true;
    return !wasReading;
  }

  void endReadingCaller() {
    isReadingCaller = false;
  }

  /** Makes a frame, or none, this thread's, and returns the one that it displaces. */
  public @Nullable Frame swap(@Nullable Frame next) {
    Frame earlier = top;
    // Even a store that changes nothing costs the collector's barrier, and every task comes here.
    if (earlier != next) {
      top = next;
    }
    return earlier;
  }

  /** Leaves the thread with no frame, and returns what {@link #swap} takes to undo that. */
  @Nullable Frame hide() {
    return swap(borrowed == null && !startedFor.isFromThread() ? null : NO_FRAME);
  }

  /** A task, served request or delivered message begins, with failure counts of its own. */
  public void beginJob() {
    jobs++;
  }

  public void endJob() {
    jobs--;
    while (jobCounts != null && jobCounts.job > jobs) {
      jobCounts = jobCounts.outer;
    }
  }

  /** For a pool's worker between two tasks, which is inside no job. */
  void dropFailureCounts() {
    if (jobCounts != null) {
      jobCounts = null;
    }
  }

  FailureCounts failureCounts() {
    if (jobCounts == null || jobCounts.job != jobs) {
      jobCounts = new JobCounts(jobs, new FailureCounts(), jobCounts);
    }
    return jobCounts.counts;
  }
}
