/** Spans and metrics as plain data, and what a destination for them must do. */
@NullMarked
package dev.holdfire.agent.telemetry.signal;

import org.jspecify.annotations.NullMarked;
