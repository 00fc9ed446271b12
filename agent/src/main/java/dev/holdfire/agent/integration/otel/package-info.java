/** The application's own OpenTelemetry and Micrometer. */
@NullMarked
package dev.holdfire.agent.integration.otel;

import org.jspecify.annotations.NullMarked;
