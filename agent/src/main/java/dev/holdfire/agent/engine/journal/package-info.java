/** Reads the ledger for calls, and makes every change to it. */
@NullMarked
package dev.holdfire.agent.engine.journal;

import org.jspecify.annotations.NullMarked;
