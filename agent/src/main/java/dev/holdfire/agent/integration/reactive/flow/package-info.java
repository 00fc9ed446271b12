/** A {@code Flow.Publisher} of no known library. */
@NullMarked
package dev.holdfire.agent.integration.reactive.flow;

import org.jspecify.annotations.NullMarked;
