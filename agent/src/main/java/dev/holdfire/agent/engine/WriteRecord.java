package dev.holdfire.agent.engine;

import dev.holdfire.Outcome;
import dev.holdfire.agent.heap.Held;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** One write, as an explanation lists it. */
public record WriteRecord(
    String tool,
    UUID id,
    Held arguments,
    Outcome outcome,
    Map<String, Outcome> items,
    @Nullable String errorClass) {}
