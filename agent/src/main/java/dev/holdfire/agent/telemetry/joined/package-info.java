/** Finds the OpenTelemetry or Micrometer that is already there, and reports through it. */
@NullMarked
package dev.holdfire.agent.telemetry.joined;

import org.jspecify.annotations.NullMarked;
