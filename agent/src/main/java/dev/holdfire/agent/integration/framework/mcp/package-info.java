/** The MCP Java SDK, as client and as server, in both its APIs. */
@BesideLibrary
@NullMarked
package dev.holdfire.agent.integration.framework.mcp;

import dev.holdfire.agent.weave.hook.BesideLibrary;
import org.jspecify.annotations.NullMarked;
