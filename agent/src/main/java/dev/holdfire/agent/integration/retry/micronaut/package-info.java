/** Micronaut Retry. */
@NullMarked
package dev.holdfire.agent.integration.retry.micronaut;

import org.jspecify.annotations.NullMarked;
