/** Asks the probes of calls in doubt in the background. */
@NullMarked
package dev.holdfire.agent.engine.probe;

import org.jspecify.annotations.NullMarked;
