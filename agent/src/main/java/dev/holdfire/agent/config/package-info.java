/** Settings: where they come from, and what counts as a good value. */
@NullMarked
package dev.holdfire.agent.config;

import org.jspecify.annotations.NullMarked;
