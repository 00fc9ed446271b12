/** Reads Spring Security's signed-in user, from a thread or from a subscription. */
@BesideLibrary
@NullMarked
package dev.holdfire.agent.integration.host.security;

import dev.holdfire.agent.weave.hook.BesideLibrary;
import org.jspecify.annotations.NullMarked;
