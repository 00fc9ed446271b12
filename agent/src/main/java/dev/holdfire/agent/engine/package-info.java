/** All policy, in plain Java. This package only wires the ones below it together. */
@NullMarked
package dev.holdfire.agent.engine;

import org.jspecify.annotations.NullMarked;
