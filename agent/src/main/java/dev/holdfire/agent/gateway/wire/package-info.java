/** Messages and their framing, and the interfaces through which they pass. */
@NullMarked
package dev.holdfire.agent.gateway.wire;

import org.jspecify.annotations.NullMarked;
