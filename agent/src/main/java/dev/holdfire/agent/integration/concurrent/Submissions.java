package dev.holdfire.agent.integration.concurrent;

import dev.holdfire.agent.engine.Frame;
import dev.holdfire.agent.heap.WeakIdentityMap;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.concurrent.CompletableFuture.AsynchronousCompletionTask;
import java.util.concurrent.FutureTask;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A frame for each submission: one task object may wait in a pool many times, for many tenants. To
 * keep those in order, a pool that has seen a frame notes submissions without one too. Other pools
 * pay for nothing.
 */
final class Submissions {
  private final WeakIdentityMap<ThreadPoolExecutor, Waiting> byPool = new WeakIdentityMap<>();

  void add(ThreadPoolExecutor pool, Object task, @Nullable Frame frame) {
    Waiting waiting = byPool.get(pool);
    if (waiting == null && frame != null) {
      Waiting earlier = new Waiting();
      for (Object queued : pool.getQueue().toArray()) {
        earlier.add(queued, null);
      }
      waiting = byPool.computeIfAbsent(pool, () -> earlier);
    }
    if (waiting != null) {
      waiting.add(task, frame);
    }
  }

  @Nullable Frame takeFirst(ThreadPoolExecutor pool, @Nullable Object task) {
    Waiting waiting = task == null ? null : byPool.get(pool);
    return task == null || waiting == null ? null : waiting.take(task, Deque::removeFirst);
  }

  void dropLast(ThreadPoolExecutor pool, @Nullable Object task) {
    Waiting waiting = byPool.get(pool);
    if (task != null && waiting != null) {
      waiting.take(task, Deque::removeLast);
    }
  }

  private static final class Waiting {
    private final WeakIdentityMap<Object, Deque<Optional<Frame>>> tasks = new WeakIdentityMap<>();

    void add(Object task, @Nullable Frame frame) {
      boolean runsOnce = task instanceof FutureTask || task instanceof AsynchronousCompletionTask;
      if (frame != null || !runsOnce) {
        tasks.update(
            task,
            known -> {
              Deque<Optional<Frame>> frames = known != null ? known : new ArrayDeque<>(1);
              frames.add(Optional.ofNullable(frame));
              return frames;
            });
      }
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
