/** All policy: frames, admission, outcomes, the cap and stops. Plain Java. */
@NullMarked
package dev.holdfire.agent.engine;

import org.jspecify.annotations.NullMarked;
