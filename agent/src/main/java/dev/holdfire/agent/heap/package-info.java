/** Reading and keeping the application's objects without leaking them. */
@NullMarked
package dev.holdfire.agent.heap;

import org.jspecify.annotations.NullMarked;
