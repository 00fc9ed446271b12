/** The ways in which a host reaches the gateway: standard streams, or HTTP. */
@NullMarked
package dev.holdfire.agent.gateway.host;

import org.jspecify.annotations.NullMarked;
