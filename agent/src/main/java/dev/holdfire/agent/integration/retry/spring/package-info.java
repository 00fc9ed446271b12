/** Spring Retry. */
@NullMarked
package dev.holdfire.agent.integration.retry.spring;

import org.jspecify.annotations.NullMarked;
