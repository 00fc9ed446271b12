package dev.holdfire.agent.integration.concurrent;

import dev.holdfire.agent.engine.frame.Frame;
import dev.holdfire.agent.engine.frame.Frames;
import dev.holdfire.agent.engine.frame.HandedDown;
import dev.holdfire.agent.heap.WeakIdentityMap;
import dev.holdfire.agent.integration.trace.HandedWork;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture.AsynchronousCompletionTask;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.FutureTask;
import java.util.concurrent.RunnableScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import org.jspecify.annotations.Nullable;

/**
 * A frame for each submission to a thread pool. Unless it is a future, one task object may wait in
 * a pool many times, for many tenants. To keep those in order, a pool that has had a frame for a
 * class of such tasks notes their submissions without one too. Other tasks pay for nothing.
 */
final class Submissions {
  private static final TaskFrames FUTURES = new TaskFrames();
  private static final ByTaskClass<WeakIdentityMap<Object, Waiting>> BY_POOL =
      new ByTaskClass<>(WeakIdentityMap::new);

  private Submissions() {}

  static void add(ThreadPoolExecutor pool, Object task) {
    if (hasOwnFrames(task) || (!Frames.mayCapture() && noted(pool, task) == null)) {
      return;
    }
    if (isPeriodic(task)) {
      HandedWork.periodic(task);
      return;
    }
    HandedWork.submitted(task);
    Frame frame = Frames.capture();
    if (!runsOnce(task)) {
      Waiting waiting = frame == null ? noted(pool, task) : beginNoting(pool, task);
      if (waiting != null) {
        waiting.add(task, frame, () -> countQueued(pool, task));
      }
    } else if (frame != null) {
      FUTURES.put(task, frame);
    }
  }

  static @Nullable Frame takeForRun(Object pool, @Nullable Object task) {
    return pool instanceof ScheduledThreadPoolExecutor && isPeriodic(task)
        ? HandedDown.newTick(null)
        : takeFirst(pool, task);
  }

  static @Nullable Frame takeFirst(Object pool, @Nullable Object task) {
    if (task == null || hasOwnFrames(task)) {
      return null;
    }
    Frame ofFuture = FUTURES.take(task);
    Waiting waiting = ofFuture == null ? noted(pool, task) : null;
    return waiting == null ? ofFuture : waiting.take(task);
  }

  /** A future's frame moves to this pool's notes, as the handler may give it to another pool. */
  static void handlerBegins(ThreadPoolExecutor pool, Object task) {
    Frame ofFuture = FUTURES.take(task);
    if (ofFuture != null) {
      beginNoting(pool, task).add(task, ofFuture, () -> 0);
    }
    Waiting waiting = noted(pool, task);
    if (waiting != null) {
      waiting.handlerBegins(task);
    }
  }

  static void handlerEnded(ThreadPoolExecutor pool, Object task) {
    Waiting waiting = noted(pool, task);
    if (waiting != null && waiting.handlerEnded(task)) {
      RejectedTasks.watch(pool, task, waiting);
    }
  }

  private static int countQueued(ThreadPoolExecutor pool, Object task) {
    return (int) Arrays.stream(pool.getQueue().toArray()).filter(queued -> queued == task).count();
  }

  private static @Nullable Waiting noted(Object pool, Object task) {
    WeakIdentityMap<Object, Waiting> byPool = BY_POOL.find(task);
    return byPool == null ? null : byPool.get(pool);
  }

  private static Waiting beginNoting(ThreadPoolExecutor pool, Object task) {
    WeakIdentityMap<Object, Waiting> byPool = BY_POOL.forAdding(task);
    Waiting known = byPool.get(pool);
    if (known != null) {
      return known;
    }
    Waiting earlier = new Waiting();
    for (Object queued : pool.getQueue().toArray()) {
      if (ByTaskClass.shareStore(queued, task) && !runsOnce(queued)) {
        earlier.add(queued, null, () -> 0);
      }
    }
    return byPool.computeIfAbsent(pool, () -> earlier);
  }

  /** A future's stage. The tests for a class spare other tasks the slower one for an interface. */
  private static boolean hasOwnFrames(Object task) {
    return task instanceof ForkJoinTask
        && task instanceof AsynchronousCompletionTask
        && task.getClass().getClassLoader() == null;
  }

  private static boolean isPeriodic(@Nullable Object task) {
    return task instanceof RunnableScheduledFuture<?> timed && timed.isPeriodic();
  }

  private static boolean runsOnce(Object task) {
    return task instanceof FutureTask || task instanceof AsynchronousCompletionTask;
  }
}
