/** The loaded code of a tool, and the application's objects that one call is given. */
@NullMarked
package dev.holdfire.agent.engine.tool;

import org.jspecify.annotations.NullMarked;
