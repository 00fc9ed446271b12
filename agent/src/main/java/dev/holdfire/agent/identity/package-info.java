/** The argument digest: what makes two calls the same call. */
@NullMarked
package dev.holdfire.agent.identity;

import org.jspecify.annotations.NullMarked;
