/** The retries of Spring Framework 7 itself. */
@NullMarked
package dev.holdfire.agent.integration.retry.springcore;

import org.jspecify.annotations.NullMarked;
