package dev.holdfire.agent.engine.frame;

import java.util.concurrent.Callable;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** How integrations carry frames from the thread that hands work over to the one that does it. */
public final class Frames {
  private Frames() {}

  /** Null when nothing surrounds this thread, which is the common case. */
  public static @Nullable Frame capture() {
    ThreadState here = ThreadState.current();
    Frame frame = here.frame();
    Requester requester = frame == null ? null : Requester.of(frame);
    if (requester != null) {
      requester.readHeaders();
    }
    return Callers.hasSources() ? Callers.around(frame, here, false) : frame;
  }

  /** As {@link #capture}, for a call that begins here, which is reason enough to load its user. */
  public static @Nullable Frame captureForCall() {
    ThreadState here = ThreadState.current();
    return Callers.hasSources() ? Callers.around(here.frame(), here, true) : here.frame();
  }

  /** This thread's frames, for code that has no use for the caller. */
  public static @Nullable Frame current() {
    return ThreadState.current().frame();
  }

  /** For hooks that capture only some tasks: unlike a capture, it never reads the caller. */
  public static boolean mayCapture() {
    return Callers.hasSources() || ThreadState.current().frame() != null;
  }

  /** Makes a captured frame, or none, this thread's, and returns what {@link #restore} takes. */
  public static @Nullable Frame resume(@Nullable Frame captured) {
    return resume(captured, ThreadState.current());
  }

  /** The same for a caller that has looked its thread up already. */
  public static @Nullable Frame resume(@Nullable Frame captured, ThreadState here) {
    if (captured == null) {
      return here.hide();
    }
    return here.swap(
        captured.caller().isFromThread() ? Callers.takenOver(captured, here) : captured);
  }

  public static void restore(@Nullable Frame displaced) {
    ThreadState.current().swap(displaced);
  }

  /**
   * As {@link #resume}. With no frame on either side it returns the thread's state, which spares
   * {@link #endTask} its look-up.
   */
  public static @Nullable Object beginTask(@Nullable Frame captured) {
    return beginTask(captured, ThreadState.current());
  }

  private static @Nullable Object beginTask(@Nullable Frame captured, ThreadState here) {
    Frame displaced = resume(captured, here);
    return captured == null && displaced == null ? here : displaced;
  }

  /** As {@link #beginTask}, for a task that also has failure counts of its own. */
  public static @Nullable Object beginJob(@Nullable Frame captured) {
    ThreadState here = ThreadState.current();
    here.beginJob();
    return beginTask(captured, here);
  }

  public static void endJob(@Nullable Object begun) {
    (begun instanceof ThreadState here ? here : ThreadState.current()).endJob();
    endTask(begun);
  }

  /** True only if the task had captured nothing. */
  public static boolean beganWithoutFrames(@Nullable Object begun) {
    return begun instanceof ThreadState;
  }

  /** Drops a worker's frames and failure counts for good. Returns what {@link #nextTask} takes. */
  public static Object idle() {
    ThreadState here = ThreadState.current();
    here.hide();
    here.dropFailureCounts();
    return here;
  }

  public static void nextTask(@Nullable Frame captured, Object idle) {
    resume(captured, (ThreadState) idle);
  }

  public static void endTask(@Nullable Object begun) {
    if (begun instanceof ThreadState here) {
      here.swap(null);
    } else {
      restore((Frame) begun);
    }
  }

  /** Does the work under a captured frame, or under none. */
  public static <T extends @Nullable Object> T call(@Nullable Frame captured, Supplier<T> work) {
    Frame displaced = resume(captured);
    try {
      return work.get();
    } finally {
      restore(displaced);
    }
  }

  public static void run(@Nullable Frame captured, Runnable work) {
    Frame displaced = resume(captured);
    try {
      work.run();
    } finally {
      restore(displaced);
    }
  }

  /** The task, to be done under a captured frame or none, on whichever thread calls it. */
  public static <T extends @Nullable Object> Callable<T> bound(
      @Nullable Frame captured, Callable<T> task) {
    return () -> {
      Frame displaced = resume(captured);
      try {
        return task.call();
      } finally {
        restore(displaced);
      }
    };
  }

  /** For a thread that runs one task: it keeps the frame for life. */
  public static void give(Thread unstarted, Frame captured) {
    ThreadState.prepare(unstarted, captured, null);
  }

  /** For a thread that may go on to serve others: it has the frame only while that is open. */
  public static void lend(Thread unstarted, Frame captured) {
    ThreadState.prepare(unstarted, null, captured);
  }
}
