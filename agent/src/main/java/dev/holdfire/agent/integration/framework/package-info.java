/** Agent frameworks and MCP. */
@NullMarked
package dev.holdfire.agent.integration.framework;

import org.jspecify.annotations.NullMarked;
