/** The MCP gateway: a transport in front of the engine. The agent loads none of it. */
@NullMarked
package dev.holdfire.agent.gateway;

import org.jspecify.annotations.NullMarked;
