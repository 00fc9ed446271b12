/** Work that is delivered again: a message, a job, or a chunk of items. */
@NullMarked
package dev.holdfire.agent.engine.delivery;

import org.jspecify.annotations.NullMarked;
