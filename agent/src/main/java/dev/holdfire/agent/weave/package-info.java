/** Finding tools and hooks in class files, and weaving calls to the engine into them. */
@NullMarked
package dev.holdfire.agent.weave;

import org.jspecify.annotations.NullMarked;
