/** Spring's scheduled and asynchronous methods. */
@NullMarked
package dev.holdfire.agent.integration.host.task;

import org.jspecify.annotations.NullMarked;
