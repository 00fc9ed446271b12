/** Spring's transactions, and the kinds that can only be reported as not followed. */
@NullMarked
package dev.holdfire.agent.integration.host.transaction;

import org.jspecify.annotations.NullMarked;
