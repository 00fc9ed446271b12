/** Failsafe. */
@NullMarked
package dev.holdfire.agent.integration.retry.failsafe;

import org.jspecify.annotations.NullMarked;
