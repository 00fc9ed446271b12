/** The commands with which an operator finds and settles calls in doubt. */
@NullMarked
package dev.holdfire.agent.cli.ledger;

import org.jspecify.annotations.NullMarked;
