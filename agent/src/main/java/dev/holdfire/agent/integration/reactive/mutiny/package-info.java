/** SmallRye Mutiny. */
@BesideLibrary
@NullMarked
package dev.holdfire.agent.integration.reactive.mutiny;

import dev.holdfire.agent.weave.hook.BesideLibrary;
import org.jspecify.annotations.NullMarked;
