/** What a write does outside the heap that no supported client reports. */
@NullMarked
package dev.holdfire.agent.integration.trace;

import org.jspecify.annotations.NullMarked;
