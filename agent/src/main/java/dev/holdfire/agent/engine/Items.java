package dev.holdfire.agent.engine;

import dev.holdfire.Outcome;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;

/** The status of each record of a batch. Past the limit, only whether anything changed is kept. */
final class Items {
  private static final int MAX_ID_LENGTH = 256;

  private final Map<String, Outcome> listed = new LinkedHashMap<>();
  private boolean unlistedChange;

  synchronized void put(String id, Outcome outcome) {
    if (id.length() <= MAX_ID_LENGTH && (listed.size() < Newest.LIMIT || listed.containsKey(id))) {
      listed.put(id, outcome);
    } else {
      unlistedChange |= outcome != Outcome.NOT_APPLIED;
    }
  }

  synchronized boolean changedSomething() {
    return unlistedChange || listed.values().stream().anyMatch(o -> o != Outcome.NOT_APPLIED);
  }

  synchronized Map<String, Outcome> snapshot() {
    return listed.isEmpty() ? Map.of() : Collections.unmodifiableMap(new LinkedHashMap<>(listed));
  }
}
