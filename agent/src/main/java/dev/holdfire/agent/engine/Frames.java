package dev.holdfire.agent.engine;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** How integrations carry frames from the thread that hands work over to the one that does it. */
public final class Frames {
  private Frames() {}

  /** Null when nothing surrounds this thread, which is the common case. */
  public static @Nullable Frame capture() {
    Strand here = Strand.current();
    return Tenants.hasSources() ? Tenants.around(here.frame(), here) : here.frame();
  }

  /** For hooks that capture only some tasks: unlike a capture, it never asks for the tenant. */
  public static boolean mayCapture() {
    return Tenants.hasSources() || Strand.current().frame() != null;
  }

  /** Makes a captured frame, or none, this thread's, and returns what {@link #restore} takes. */
  public static @Nullable Frame resume(@Nullable Frame captured) {
    return resume(captured, Strand.current());
  }

  static @Nullable Frame resume(@Nullable Frame captured, Strand here) {
    if (captured == null) {
      return here.hide();
    }
    return here.swap(captured.reading == null ? captured : Tenants.takenOver(captured, here));
  }

  public static void restore(@Nullable Frame displaced) {
    Strand.current().swap(displaced);
  }

  /**
   * As {@link #resume}. With no frame on either side it returns the thread's state, which spares
   * {@link #endTask} its look-up.
   */
  public static @Nullable Object beginTask(@Nullable Frame captured) {
    Strand here = Strand.current();
    Frame displaced = resume(captured, here);
    return captured == null && displaced == null ? here : displaced;
  }

  /** True only if the task had captured nothing. */
  public static boolean beganWithoutFrames(@Nullable Object begun) {
    return begun instanceof Strand;
  }

  /** Drops a worker's frames for good. What it returns, for {@link #nextTask}, keeps none alive. */
  public static Object idle() {
    Strand here = Strand.current();
    here.hide();
    return here;
  }

  public static void nextTask(@Nullable Frame captured, Object idle) {
    resume(captured, (Strand) idle);
  }

  public static void endTask(@Nullable Object begun) {
    if (begun instanceof Strand here) {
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

  /** For a thread that runs one task: it keeps the frame for life. */
  public static void give(Thread unstarted, Frame captured) {
    Strand.prepare(unstarted, captured, null);
  }

  /** For a thread that may go on to serve others: it has the frame only while that is open. */
  public static void lend(Thread unstarted, Frame captured) {
    Strand.prepare(unstarted, null, captured);
  }
}
