/** Resilience4j Retry. */
@NullMarked
package dev.holdfire.agent.integration.retry.resilience4j;

import org.jspecify.annotations.NullMarked;
