/** The record of invocations. It stores and compares entries, and decides nothing. */
@NullMarked
package dev.holdfire.agent.ledger;

import org.jspecify.annotations.NullMarked;
