/** What the body of one call was seen to do, kept until its outcome is decided. */
@NullMarked
package dev.holdfire.agent.engine.evidence;

import org.jspecify.annotations.NullMarked;
