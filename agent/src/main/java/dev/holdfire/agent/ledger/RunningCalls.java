package dev.holdfire.agent.ledger;

import dev.holdfire.agent.identity.Digest;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The few running entries of one stripe, as an immutable list. Null is the empty one. */
record RunningCalls(Digest call, Entry entry, @Nullable RunningCalls rest) {
  static @Nullable Entry get(@Nullable RunningCalls list, Digest call) {
    for (RunningCalls at = list; at != null; at = at.rest) {
      if (at.call.equals(call)) {
        return at.entry;
      }
    }
    return null;
  }

  static @Nullable Digest callOf(@Nullable RunningCalls list, UUID id) {
    return list == null ? null : list.entry.id().equals(id) ? list.call : callOf(list.rest, id);
  }

  static int size(@Nullable RunningCalls list) {
    return list == null ? 0 : 1 + size(list.rest);
  }

  static @Nullable RunningCalls without(@Nullable RunningCalls list, Digest call) {
    if (list == null) {
      return null;
    }
    return list.call.equals(call)
        ? list.rest
        : new RunningCalls(list.call, list.entry, without(list.rest, call));
  }
}
