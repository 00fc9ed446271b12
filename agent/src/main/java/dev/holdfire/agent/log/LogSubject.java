package dev.holdfire.agent.log;

import org.jspecify.annotations.Nullable;

/**
 * The call that a line of the log is about.
 *
 * @param scope empty for the default scope
 */
public record LogSubject(String scope, @Nullable String traceId, @Nullable String spanId) {}
