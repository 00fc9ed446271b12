package dev.holdfire.agent.engine.send;

import dev.holdfire.agent.engine.call.Call;
import dev.holdfire.agent.engine.model.BoundedMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** The HTTP writes of one call that a later one could repeat: those under way, and those failed. */
final class EarlierWrites {
  private final Map<ComparedWrite, Boolean> writes = new BoundedMap<>();

  private EarlierWrites() {}

  static EarlierWrites of(Call call) {
    return call.observations().sends().companion(EarlierWrites.class, EarlierWrites::new);
  }

  synchronized void add(ComparedWrite write) {
    writes.put(write, true);
  }

  synchronized void remove(ComparedWrite write) {
    writes.remove(write);
  }

  synchronized List<ComparedWrite> matching(Predicate<ComparedWrite> test) {
    return writes.keySet().stream().filter(test).toList();
  }

  /** The call has stopped waiting, so those under way count as lost until they end otherwise. */
  void giveUpOnUnanswered() {
    matching(write -> true).forEach(ComparedWrite::giveUp);
  }
}
