package dev.holdfire.agent.integration.concurrent;

import dev.holdfire.agent.engine.Frame;
import dev.holdfire.agent.heap.WeakIdentityMap;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A frame for each submission: one task object may wait in a pool many times, for many tenants. */
final class Submissions {
  private final WeakIdentityMap<Object, WeakIdentityMap<Object, Deque<Frame>>> byPool =
      new WeakIdentityMap<>();

  void add(Object pool, Object task, Frame frame) {
    byPool
        .computeIfAbsent(pool, WeakIdentityMap::new)
        .update(
            task,
            waiting -> {
              Deque<Frame> frames = waiting != null ? waiting : new ArrayDeque<>(1);
              frames.add(frame);
              return frames;
            });
  }

  @Nullable Frame takeFirst(Object pool, @Nullable Object task) {
    return take(pool, task, Deque::removeFirst);
  }

  @Nullable Frame takeLast(Object pool, @Nullable Object task) {
    return take(pool, task, Deque::removeLast);
  }

  private @Nullable Frame take(
      Object pool, @Nullable Object task, Function<Deque<Frame>, Frame> pick) {
    WeakIdentityMap<Object, Deque<Frame>> tasks = task == null ? null : byPool.get(pool);
    if (task == null || tasks == null || tasks.get(task) == null) {
      return null;
    }
    AtomicReference<@Nullable Frame> taken = new AtomicReference<>();
    tasks.update(
        task,
        waiting -> {
          if (waiting != null) {
            taken.set(pick.apply(waiting));
          }
          return waiting == null || waiting.isEmpty() ? null : waiting;
        });
    return taken.get();
  }
}
