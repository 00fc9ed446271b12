/** The one place that knows which class serves which location. */
@NullMarked
package dev.holdfire.agent.ledger.stores;

import org.jspecify.annotations.NullMarked;
