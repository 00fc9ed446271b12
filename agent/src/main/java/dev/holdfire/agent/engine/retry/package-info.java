/** The executions of retry libraries, and whether they may go on. */
@NullMarked
package dev.holdfire.agent.engine.retry;

import org.jspecify.annotations.NullMarked;
