/** The ways to a server: a process on standard streams, or a URL. */
@NullMarked
package dev.holdfire.agent.gateway.server;

import org.jspecify.annotations.NullMarked;
