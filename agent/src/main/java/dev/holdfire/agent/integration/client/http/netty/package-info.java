/** Reactor Netty, which is what WebClient uses by default. */
@BesideLibrary
@NullMarked
package dev.holdfire.agent.integration.client.http.netty;

import dev.holdfire.agent.weave.hook.BesideLibrary;
import org.jspecify.annotations.NullMarked;
