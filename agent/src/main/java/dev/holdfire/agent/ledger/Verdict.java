package dev.holdfire.agent.ledger;

import org.jspecify.annotations.Nullable;

/** Who settled a call in doubt from outside, and why. */
public record Verdict(String by, @Nullable String reason) {}
