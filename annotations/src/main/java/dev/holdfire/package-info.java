/**
 * Marks tools for the Holdfire agent and lets them talk to it.
 *
 * <p>Start with {@link dev.holdfire.Mutating} and {@link dev.holdfire.ReadOnly}. Without the agent
 * everything here is inert, so the same build runs with and without it.
 */
@NullMarked
package dev.holdfire;

import org.jspecify.annotations.NullMarked;
