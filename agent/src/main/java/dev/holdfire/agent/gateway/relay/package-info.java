/** Passes messages between a host and its server, and puts each tool call to the engine. */
@NullMarked
package dev.holdfire.agent.gateway.relay;

import org.jspecify.annotations.NullMarked;
