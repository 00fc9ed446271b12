package dev.holdfire.agent.integration.concurrent;

import dev.holdfire.agent.engine.frame.Frame;
import dev.holdfire.agent.heap.SparseWeakMap;
import org.jspecify.annotations.Nullable;

/** The frame that each task has captured, until the task runs or is collected. */
final class TaskFrames {
  private final ByTaskClass<SparseWeakMap<Object, Frame>> maps =
      new ByTaskClass<>(SparseWeakMap::new);

  void put(Object task, Frame frame) {
    maps.forAdding(task).put(task, frame);
  }

  @Nullable Frame peek(Object task) {
    SparseWeakMap<Object, Frame> map = maps.find(task);
    return map == null ? null : map.get(task);
  }

  @Nullable Frame take(Object task) {
    SparseWeakMap<Object, Frame> map = maps.find(task);
    return map == null ? null : map.remove(task);
  }
}
