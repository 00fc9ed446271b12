package dev.holdfire.agent.ledger.memory;

import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Says what a full stripe forgets next. Not thread-safe. */
final class ForgettingOrder {
  private final long maxSpare;
  private final long minSpare;
  private final FairQueue spare = new FairQueue();
  private final FairQueue promised = new FairQueue();

  ForgettingOrder(long capacity) {
    this.maxSpare = capacity / 10;
    // The latest attempts keep their ids and links, even in a ledger that is full of keys.
    this.minSpare = capacity / 64;
  }

  void add(Forgettable item) {
    queueOf(item).add(item);
  }

  void remove(Forgettable item) {
    queueOf(item).remove(item);
  }

  /** Null if nothing has to go, or nothing may. */
  @Nullable Forgettable next(boolean isFull) {
    if (spare.bytes > (isFull ? minSpare : maxSpare)) {
      return spare.first();
    }
    return !isFull ? null : promised.bytes > 0 ? promised.first() : spare.first();
  }

  private FairQueue queueOf(Forgettable item) {
    return item.holdsRepeats() ? promised : spare;
  }

  /** Its first is the oldest of the tool that holds most. */
  private static final class FairQueue {
    private final Map<String, Share> byTool = new HashMap<>();
    long bytes;

    void add(Forgettable item) {
      Share share = byTool.computeIfAbsent(item.tool(), unused -> new Share());
      share.oldestFirst.add(item);
      share.bytes += item.bytes();
      bytes += item.bytes();
    }

    void remove(Forgettable item) {
      Share share = byTool.get(item.tool());
      if (share != null && share.oldestFirst.remove(item)) {
        share.bytes -= item.bytes();
        bytes -= item.bytes();
        if (share.oldestFirst.isEmpty()) {
          byTool.remove(item.tool());
        }
      }
    }

    @Nullable Forgettable first() {
      return byTool.values().stream()
          .max(Comparator.comparingLong(share -> share.bytes))
          .flatMap(share -> share.oldestFirst.stream().findFirst())
          .orElse(null);
    }
  }

  private static final class Share {
    final Set<Forgettable> oldestFirst = new LinkedHashSet<>();
    long bytes;
  }
}
