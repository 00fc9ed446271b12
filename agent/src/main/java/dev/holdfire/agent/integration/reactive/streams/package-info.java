/** A Reactive Streams publisher of no known library. */
@BesideLibrary
@NullMarked
package dev.holdfire.agent.integration.reactive.streams;

import dev.holdfire.agent.weave.hook.BesideLibrary;
import org.jspecify.annotations.NullMarked;
