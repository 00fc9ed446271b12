/** JobRunr: each attempt of a job is one run of a request. */
@NullMarked
package dev.holdfire.agent.integration.host.jobrunr;

import org.jspecify.annotations.NullMarked;
