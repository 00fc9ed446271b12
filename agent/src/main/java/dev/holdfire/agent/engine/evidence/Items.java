package dev.holdfire.agent.engine.evidence;

import dev.holdfire.Outcome;
import dev.holdfire.agent.engine.model.BoundedMap;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.UnaryOperator;

/** The status of each record of a batch. Past the limit, only whether anything changed is kept. */
public final class Items {
  private static final int MAX_ID_LENGTH = 256;

  private final Map<String, Outcome> listed = new LinkedHashMap<>();
  private boolean hasUnlisted;
  private boolean unlistedChange;

  Items() {}

  public synchronized void put(String id, Outcome outcome) {
    boolean hasRoom = listed.size() < BoundedMap.LIMIT || listed.containsKey(id);
    if (hasRoom && id.length() <= MAX_ID_LENGTH) {
      listed.put(id, outcome);
    } else {
      hasUnlisted = true;
      unlistedChange |= outcome != Outcome.NOT_APPLIED;
    }
  }

  /** Gives the listed items the outcomes that a transaction has left them. */
  public synchronized void revise(UnaryOperator<Outcome> revision) {
    listed.replaceAll((id, outcome) -> revision.apply(outcome));
  }

  public synchronized Map<String, Outcome> snapshot() {
    return listed.isEmpty() ? Map.of() : Collections.unmodifiableMap(new LinkedHashMap<>(listed));
  }

  synchronized boolean isEmpty() {
    return listed.isEmpty() && !hasUnlisted;
  }

  synchronized boolean changedSomething() {
    return unlistedChange || listed.values().stream().anyMatch(o -> o != Outcome.NOT_APPLIED);
  }
}
