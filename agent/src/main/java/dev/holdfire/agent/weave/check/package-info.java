/** Checks that a library has every class, method and field that advice uses. */
@NullMarked
package dev.holdfire.agent.weave.check;

import org.jspecify.annotations.NullMarked;
