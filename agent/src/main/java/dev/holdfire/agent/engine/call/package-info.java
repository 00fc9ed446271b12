/** One attempt at a tool: it is entered, admitted, and settled exactly once. */
@NullMarked
package dev.holdfire.agent.engine.call;

import org.jspecify.annotations.NullMarked;
