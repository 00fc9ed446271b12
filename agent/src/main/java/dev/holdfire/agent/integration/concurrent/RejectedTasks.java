package dev.holdfire.agent.integration.concurrent;

import java.lang.ref.WeakReference;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ThreadPoolExecutor;

/**
 * Looks for rejected tasks in their pools' queues, so that the frames of those that were dropped
 * are let go. It is done in rounds, to spare an overloaded pool a search for each task.
 */
final class RejectedTasks {
  private static final Queue<Rejected> WATCHED = new ConcurrentLinkedQueue<>();

  private record Rejected(
      WeakReference<ThreadPoolExecutor> pool, WeakReference<Object> task, Waiting waiting) {}

  private RejectedTasks() {}

  static void watch(ThreadPoolExecutor pool, Object task, Waiting waiting) {
    WATCHED.add(new Rejected(new WeakReference<>(pool), new WeakReference<>(task), waiting));
  }

  static void review() {
    if (WATCHED.isEmpty()) {
      return;
    }
    IdentityHashMap<ThreadPoolExecutor, Set<Object>> queues = new IdentityHashMap<>();
    for (int left = WATCHED.size(); left > 0; left--) {
      Rejected rejected = WATCHED.remove();
      ThreadPoolExecutor pool = rejected.pool.get();
      Object task = rejected.task.get();
      if (pool != null && task != null) {
        boolean isInQueue = queues.computeIfAbsent(pool, RejectedTasks::queued).contains(task);
        if (rejected.waiting.review(task, isInQueue)) {
          WATCHED.add(rejected);
        }
      }
    }
  }

  private static Set<Object> queued(ThreadPoolExecutor pool) {
    Set<Object> tasks = Collections.newSetFromMap(new IdentityHashMap<>());
    Collections.addAll(tasks, pool.getQueue().toArray());
    return tasks;
  }
}
