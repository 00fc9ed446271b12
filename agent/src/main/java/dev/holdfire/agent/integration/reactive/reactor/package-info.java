/** Project Reactor. */
@BesideLibrary
@NullMarked
package dev.holdfire.agent.integration.reactive.reactor;

import dev.holdfire.agent.weave.hook.BesideLibrary;
import org.jspecify.annotations.NullMarked;
