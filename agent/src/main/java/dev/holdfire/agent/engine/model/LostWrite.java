package dev.holdfire.agent.engine.model;

import dev.holdfire.agent.identity.Digest;
import org.jspecify.annotations.Nullable;

/**
 * A write whose answer was lost in an agent's turn.
 *
 * @param identity null if the ledger does not know the call, so that nothing can settle it
 * @param ledgerKey where its entry is, if it has one
 */
public record LostWrite(
    Attempt attempt, @Nullable CallIdentity identity, @Nullable Digest ledgerKey) {}
