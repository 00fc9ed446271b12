package dev.holdfire.agent.integration.host.batch;

import dev.holdfire.agent.heap.Classes;
import dev.holdfire.agent.heap.WeakIdentityMap;
import org.jspecify.annotations.Nullable;

/**
 * The chunks of one execution of a step. One that the execution leaves unfinished is noted in its
 * context, which Spring Batch hands to a restart and to no other execution. A job instance's id
 * would not do, since repositories that keep nothing give every instance the same.
 */
final class StepProgress {
  private static final String KEY = "holdfire.chunk";
  private static final WeakIdentityMap<Object, StepProgress> BY_EXECUTION = new WeakIdentityMap<>();

  private @Nullable ChunkProgress resumed;
  private @Nullable ChunkProgress latest;
  private @Nullable ChunkProgress unfinished;

  private StepProgress() {}

  /** Returns what ends the execution. */
  static Runnable begin(Object execution) {
    StepProgress step = new StepProgress();
    if (swapNote(execution, null) instanceof String note) {
      step.resumed = ChunkProgress.resume(note);
      step.unfinished = step.resumed;
    }
    BY_EXECUTION.put(execution, step);
    return () -> {
      BY_EXECUTION.remove(execution);
      String note = step.note();
      if (note != null) {
        swapNote(execution, note);
      }
    };
  }

  /** An application may run a chunk's tasklet itself, and then it belongs to no known step. */
  static StepProgress of(Object contribution) {
    Object execution = Classes.readField(contribution, "stepExecution");
    StepProgress known = execution == null ? null : BY_EXECUTION.get(execution);
    return known != null ? known : new StepProgress();
  }

  synchronized ChunkProgress nextChunk() {
    latest = resumed != null ? resumed : new ChunkProgress();
    resumed = null;
    return latest;
  }

  synchronized ChunkProgress latestChunk() {
    return latest != null ? latest : nextChunk();
  }

  synchronized void passEnded(ChunkProgress chunk, boolean isFinished) {
    if (!isFinished && chunk.hasWrites()) {
      unfinished = chunk;
    } else if (unfinished == chunk) {
      unfinished = null;
    }
  }

  private synchronized @Nullable String note() {
    return unfinished == null ? null : unfinished.note();
  }

  /** Spring Batch 5 and 6 have the context's class in different packages. */
  private static @Nullable Object swapNote(Object execution, @Nullable String note) {
    try {
      Object context = execution.getClass().getMethod("getExecutionContext").invoke(execution);
      Object earlier = context.getClass().getMethod("get", String.class).invoke(context, KEY);
      if (earlier != null || note != null) {
        context.getClass().getMethod("put", String.class, Object.class).invoke(context, KEY, note);
      }
      return earlier;
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("The step's context cannot be reached", e);
    }
  }
}
