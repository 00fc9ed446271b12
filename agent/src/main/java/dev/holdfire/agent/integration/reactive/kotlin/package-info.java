/** Kotlin's suspend functions, coroutines and flows. */
@BesideLibrary
@NullMarked
package dev.holdfire.agent.integration.reactive.kotlin;

import dev.holdfire.agent.weave.hook.BesideLibrary;
import org.jspecify.annotations.NullMarked;
