/** Makes the outcome of a write wait for the transactions around it. */
@NullMarked
package dev.holdfire.agent.engine.transaction;

import org.jspecify.annotations.NullMarked;
