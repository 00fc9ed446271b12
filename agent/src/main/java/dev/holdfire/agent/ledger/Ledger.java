package dev.holdfire.agent.ledger;

import dev.holdfire.agent.identity.Digest;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The latest invocation of each call, changed only by compare-and-set. */
public interface Ledger {
  /** Null if there is none, or its window has passed. */
  @Nullable Entry get(Digest call);

  /**
   * Stores {@code next} if the call's entry is still the one that {@link #get} gave. The ledger
   * then owns the objects that {@code next} holds.
   *
   * @param next null removes the entry
   * @throws LedgerException if there is no room for a new running entry, or no store
   */
  boolean replace(Digest call, @Nullable Entry expected, @Nullable Entry next);

  /** The call that an invocation belongs to, while that invocation is running or in doubt. */
  @Nullable Digest findUnsettled(UUID id);

  /** Drops what has expired, and logs the calls that expired in doubt. */
  void prune();
}
