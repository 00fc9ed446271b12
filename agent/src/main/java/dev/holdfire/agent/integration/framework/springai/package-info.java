/** Spring AI. */
@NullMarked
package dev.holdfire.agent.integration.framework.springai;

import org.jspecify.annotations.NullMarked;
