package dev.holdfire.agent.engine.model;

import dev.holdfire.agent.identity.Digest;
import dev.holdfire.agent.ledger.Reason;
import org.jspecify.annotations.Nullable;

/**
 * A write of an agent's turn whose answer was lost, or that is in doubt by its own account.
 *
 * @param identity null if the ledger does not know the call, so that nothing can settle it
 * @param ledgerKey where its entry is, if it has one
 */
public record LostWrite(
    Attempt attempt,
    @Nullable Reason reason,
    @Nullable CallIdentity identity,
    @Nullable Digest ledgerKey) {}
