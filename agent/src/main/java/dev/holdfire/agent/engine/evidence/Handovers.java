package dev.holdfire.agent.engine.evidence;

import dev.holdfire.agent.engine.model.BoundedMap;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Work that a call has handed to other threads. It runs in the call's frames, so hooks see all that
 * it does, but only until the call ends.
 */
public final class Handovers {
  /** A task gives its result a moment before it ends, and the call may be quicker. */
  private static final Duration GRACE = Duration.ofMillis(100);

  private static final Duration PAUSE = Duration.ofNanos(100_000);

  private final List<Work> open = new ArrayList<>(0);

  /** How far a piece of work has come. */
  public enum Progress {
    WAITING,
    RUNNING_ELSEWHERE,
    /** It is ending the call, and may do more afterwards. */
    RUNNING_HERE,
    FINISHED
  }

  /** A task or a thread. */
  public interface Work {
    Progress progress();
  }

  Handovers() {}

  /** Returns false if there is too much to follow. */
  synchronized boolean add(Work work) {
    if (open.size() == BoundedMap.LIMIT) {
      open.removeIf(earlier -> earlier.progress() == Progress.FINISHED);
    }
    return open.size() < BoundedMap.LIMIT && open.add(work);
  }

  public synchronized @Nullable Work find(Predicate<Work> wanted) {
    for (Work work : open) {
      if (wanted.test(work)) {
        return work;
      }
    }
    return null;
  }

  public synchronized void finished(Work work) {
    open.remove(work);
  }

  /** With patience, work that is running gets a moment to end. */
  boolean areFinished(boolean isPatient) {
    long start = System.nanoTime();
    while (!dropFinished()) {
      if (!isPatient
          || find(work -> work.progress() == Progress.RUNNING_ELSEWHERE) == null
          || System.nanoTime() - start > GRACE.toNanos()) {
        return dropFinished();
      }
      LockSupport.parkNanos(PAUSE.toNanos());
    }
    return true;
  }

  private synchronized boolean dropFinished() {
    open.removeIf(work -> work.progress() == Progress.FINISHED);
    return open.isEmpty();
  }
}
