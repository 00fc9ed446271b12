/** The rules, as pure functions from facts to decisions. Nothing here has state or does I/O. */
@NullMarked
package dev.holdfire.agent.engine.policy;

import org.jspecify.annotations.NullMarked;
