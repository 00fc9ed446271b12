/** What surrounds a tool in a service: transactions, messages and tenants. */
@NullMarked
package dev.holdfire.agent.integration.host;

import org.jspecify.annotations.NullMarked;
