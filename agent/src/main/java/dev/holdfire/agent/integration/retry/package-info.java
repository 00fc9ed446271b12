/** Retry libraries around a tool. */
@NullMarked
package dev.holdfire.agent.integration.retry;

import org.jspecify.annotations.NullMarked;
