/** What an operator can do to a ledger, and how that reaches the ledger of another process. */
@NullMarked
package dev.holdfire.agent.operator;

import org.jspecify.annotations.NullMarked;
