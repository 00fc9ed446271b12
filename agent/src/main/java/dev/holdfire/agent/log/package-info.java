/** The agent's log on standard error. */
@NullMarked
package dev.holdfire.agent.log;

import org.jspecify.annotations.NullMarked;
