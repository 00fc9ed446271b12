/** The application's own OpenTelemetry. */
@NullMarked
package dev.holdfire.agent.integration.otel;

import org.jspecify.annotations.NullMarked;
