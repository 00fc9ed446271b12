package dev.holdfire.agent.engine.policy;

import dev.holdfire.HoldfireException;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The makings of an exception, which each tool builds from its own copy of the API.
 *
 * @param invocation the one to look up or resolve
 */
public record Refusal(
    Class<? extends HoldfireException> type,
    String message,
    UUID invocation,
    @Nullable Throwable cause) {}
