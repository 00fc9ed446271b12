/** Finds tools in class files, without loading or changing a class. */
@NullMarked
package dev.holdfire.agent.weave.find;

import org.jspecify.annotations.NullMarked;
