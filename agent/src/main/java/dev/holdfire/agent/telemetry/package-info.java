/** Spans, metrics and log lines for attempts and stops. */
@NullMarked
package dev.holdfire.agent.telemetry;

import org.jspecify.annotations.NullMarked;
