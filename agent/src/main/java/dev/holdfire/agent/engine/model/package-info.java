/** The values that the engine works with, and the interface that it reports to. */
@NullMarked
package dev.holdfire.agent.engine.model;

import org.jspecify.annotations.NullMarked;
