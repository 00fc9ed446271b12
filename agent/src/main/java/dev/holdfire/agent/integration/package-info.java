/** One package for each library. An integration reports and asks; the engine decides. */
@NullMarked
package dev.holdfire.agent.integration;

import org.jspecify.annotations.NullMarked;
