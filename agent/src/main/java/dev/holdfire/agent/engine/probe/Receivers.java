package dev.holdfire.agent.engine.probe;

import dev.holdfire.agent.heap.Held;
import dev.holdfire.agent.heap.RecentObjects;
import dev.holdfire.agent.heap.WeakIdentityMap;
import org.jspecify.annotations.Nullable;

/**
 * Keeps alive the objects whose probes are still to be asked. Each is charged once, and one that is
 * too large for that lives as long as the application keeps it. Not thread-safe.
 */
final class Receivers {
  private static final long MAX_BYTES = 64_000;

  private final RecentObjects room;
  private final WeakIdentityMap<Object, Kept> kept = new WeakIdentityMap<>();

  private static final class Kept {
    Held held = Held.NOTHING;
    int questions;
  }

  Receivers(RecentObjects room) {
    this.room = room;
  }

  /** Returns what lets go of it again. */
  Runnable keep(@Nullable Object receiver) {
    if (receiver == null) {
      return () -> {};
    }
    Kept known = kept.computeIfAbsent(receiver, Kept::new);
    if (known.questions++ == 0) {
      Held held = Held.ifSmall(receiver);
      if (held.bytes() <= MAX_BYTES && room.reserve(held.bytes())) {
        known.held = held;
      } else {
        held.release();
      }
    }
    return () -> {
      if (--known.questions == 0) {
        room.giveBack(known.held.bytes());
        known.held.release();
        known.held = Held.NOTHING;
      }
    };
  }
}
