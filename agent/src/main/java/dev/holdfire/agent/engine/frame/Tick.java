package dev.holdfire.agent.engine.frame;

import dev.holdfire.agent.identity.Digest;
import java.util.HashSet;
import java.util.Set;

/** One run of a periodic task. It remembers its calls, since only the first of each is new. */
public final class Tick {
  private static final int MAX_CALLS = 10_000;

  private final Set<Digest> made = new HashSet<>(0);

  Tick() {}

  /** A tick that has no room left says yes, since forgetting a call would let its repeat run. */
  public synchronized boolean mayHaveMade(Digest call) {
    return made.size() == MAX_CALLS || made.contains(call);
  }

  public synchronized void made(Digest call) {
    if (made.size() < MAX_CALLS) {
      made.add(call);
    }
  }
}
