/** Rewrites class files, so that tools call the guard and libraries call advice. */
@NullMarked
package dev.holdfire.agent.weave.rewrite;

import org.jspecify.annotations.NullMarked;
