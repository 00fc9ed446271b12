/** Where woven code and hooks enter the engine around a tool's body. */
@NullMarked
package dev.holdfire.agent.engine.guard;

import org.jspecify.annotations.NullMarked;
