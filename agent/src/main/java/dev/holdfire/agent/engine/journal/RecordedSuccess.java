package dev.holdfire.agent.engine.journal;

import dev.holdfire.agent.identity.Digest;
import dev.holdfire.agent.ledger.Origin;
import java.util.List;
import java.util.UUID;

/** What the ledger knows of one success, so that it can be forgotten when the write is undone. */
public record RecordedSuccess(
    UUID id, Digest key, List<Place> places, List<Origin.Slot> positions) {}
