/** The commands with which an operator finds and settles calls in doubt in a SQL ledger. */
@NullMarked
package dev.holdfire.agent.cli.ledger;

import org.jspecify.annotations.NullMarked;
