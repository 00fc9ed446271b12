package dev.holdfire.agent.integration.concurrent;

import dev.holdfire.agent.engine.Frame;
import dev.holdfire.agent.engine.Frames;
import dev.holdfire.agent.heap.WeakIdentityMap;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.concurrent.CompletableFuture.AsynchronousCompletionTask;
import java.util.concurrent.FutureTask;
import java.util.concurrent.RunnableScheduledFuture;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A frame for each submission to a thread pool. Unless it is a future, one task object may wait in
 * a pool many times, for many tenants. To keep those in order, a pool that has had a frame for a
 * class of such tasks notes their submissions without one too. Other tasks pay for nothing.
 */
final class Submissions {
  private static final ByTaskClass<Object, Frame> FUTURES = new ByTaskClass<>();
  private static final ByTaskClass<Object, Waiting> BY_POOL = new ByTaskClass<>();

  private Submissions() {}

  static void add(ThreadPoolExecutor pool, Object task) {
    if (!Frames.mayCapture() && BY_POOL.get(task, pool) == null) {
      return;
    }
    if (task instanceof RunnableScheduledFuture<?> timed && timed.isPeriodic()) {
      return;
    }
    Frame frame = Frames.capture();
    if (!runsOnce(task)) {
      Waiting waiting = frame == null ? BY_POOL.get(task, pool) : beginNoting(pool, task);
      if (waiting != null) {
        waiting.add(task, frame);
      }
    } else if (frame != null) {
      FUTURES.of(task).put(task, frame);
    }
  }

  static @Nullable Frame takeFirst(Object pool, @Nullable Object task) {
    return take(pool, task, Deque::removeFirst);
  }

  static void dropLast(Object pool, @Nullable Object task) {
    take(pool, task, Deque::removeLast);
  }

  private static @Nullable Frame take(
      Object pool, @Nullable Object task, Function<Deque<Optional<Frame>>, Optional<Frame>> pick) {
    if (task == null) {
      return null;
    }
    Frame ofFuture = FUTURES.remove(task, task);
    Waiting waiting = ofFuture == null ? BY_POOL.get(task, pool) : null;
    return waiting == null ? ofFuture : waiting.take(task, pick);
  }

  private static Waiting beginNoting(ThreadPoolExecutor pool, Object task) {
    WeakIdentityMap<Object, Waiting> byPool = BY_POOL.of(task);
    Waiting known = byPool.get(pool);
    if (known != null) {
      return known;
    }
    Waiting earlier = new Waiting();
    for (Object queued : pool.getQueue().toArray()) {
      if (ByTaskClass.shareMap(queued, task) && !runsOnce(queued)) {
        earlier.add(queued, null);
      }
    }
    return byPool.computeIfAbsent(pool, () -> earlier);
  }

  private static boolean runsOnce(Object task) {
    return task instanceof FutureTask || task instanceof AsynchronousCompletionTask;
  }

  private static final class Waiting {
    private final WeakIdentityMap<Object, Deque<Optional<Frame>>> tasks = new WeakIdentityMap<>();

    void add(Object task, @Nullable Frame frame) {
      tasks.update(
          task,
          known -> {
            Deque<Optional<Frame>> frames = known != null ? known : new ArrayDeque<>(1);
            frames.add(Optional.ofNullable(frame));
            return frames;
          });
    }

    @Nullable Frame take(Object task, Function<Deque<Optional<Frame>>, Optional<Frame>> pick) {
      if (tasks.get(task) == null) {
        return null;
      }
      AtomicReference<@Nullable Frame> taken = new AtomicReference<>();
      tasks.update(
          task,
          frames -> {
            if (frames != null) {
              pick.apply(frames).ifPresent(taken::set);
            }
            return frames == null || frames.isEmpty() ? null : frames;
          });
      return taken.get();
    }
  }
}
