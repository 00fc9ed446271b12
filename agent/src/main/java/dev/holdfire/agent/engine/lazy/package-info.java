/** Makes each subscription to a tool's lazy result an attempt. */
@NullMarked
package dev.holdfire.agent.engine.lazy;

import org.jspecify.annotations.NullMarked;
