/** The ways into weaving: for a running JVM, and for a survey of class files. */
@NullMarked
package dev.holdfire.agent.weave;

import org.jspecify.annotations.NullMarked;
