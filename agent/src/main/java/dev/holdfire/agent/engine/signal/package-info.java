/** How the end of a future or a subscription reaches the engine, and frames cross a pipeline. */
@NullMarked
package dev.holdfire.agent.engine.signal;

import org.jspecify.annotations.NullMarked;
