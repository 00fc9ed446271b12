/** Lazy types, their retry operators and their schedulers. */
@NullMarked
package dev.holdfire.agent.integration.reactive;

import org.jspecify.annotations.NullMarked;
