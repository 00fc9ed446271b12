/** Carries frames to the threads that run a task. */
@NullMarked
package dev.holdfire.agent.integration.concurrent;

import org.jspecify.annotations.NullMarked;
