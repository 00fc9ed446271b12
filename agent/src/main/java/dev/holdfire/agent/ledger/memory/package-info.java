/** The default ledger, which lives in one process and within a budget of bytes. */
@NullMarked
package dev.holdfire.agent.ledger.memory;

import org.jspecify.annotations.NullMarked;
