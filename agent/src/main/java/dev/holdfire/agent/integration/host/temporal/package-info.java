/** Temporal: each attempt of an activity is one run of a request. */
@NullMarked
package dev.holdfire.agent.integration.host.temporal;

import org.jspecify.annotations.NullMarked;
