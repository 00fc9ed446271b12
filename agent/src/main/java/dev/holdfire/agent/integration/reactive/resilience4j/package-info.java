/** Resilience4j's retry operators, which sit on those of Reactor and RxJava. */
@NullMarked
package dev.holdfire.agent.integration.reactive.resilience4j;

import org.jspecify.annotations.NullMarked;
