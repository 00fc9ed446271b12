/** Reactor Netty, which is what WebClient uses by default. */
@NullMarked
package dev.holdfire.agent.integration.client.http.netty;

import org.jspecify.annotations.NullMarked;
