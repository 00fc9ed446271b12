/** The requests that clients send inside a write. */
@NullMarked
package dev.holdfire.agent.engine.send;

import org.jspecify.annotations.NullMarked;
