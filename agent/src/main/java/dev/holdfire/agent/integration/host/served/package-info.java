/** HTTP servers: each reports its requests, and answers a refusal that nobody has handled. */
@NullMarked
package dev.holdfire.agent.integration.host.served;

import org.jspecify.annotations.NullMarked;
