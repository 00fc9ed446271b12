/** Start-up: the entry point, the agent's class loader, and the wiring of all other packages. */
@NullMarked
package dev.holdfire.agent.boot;

import org.jspecify.annotations.NullMarked;
