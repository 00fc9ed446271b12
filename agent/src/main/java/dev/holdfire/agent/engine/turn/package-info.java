/** An agent's turns, and the tools that a framework knows by name. */
@NullMarked
package dev.holdfire.agent.engine.turn;

import org.jspecify.annotations.NullMarked;
