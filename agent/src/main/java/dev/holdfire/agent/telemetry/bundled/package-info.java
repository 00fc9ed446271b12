/** The private SDK, for an application that has no OpenTelemetry of its own. */
@NullMarked
package dev.holdfire.agent.telemetry.bundled;

import org.jspecify.annotations.NullMarked;
