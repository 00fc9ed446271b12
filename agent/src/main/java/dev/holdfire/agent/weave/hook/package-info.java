/** What an integration uses to say where its advice runs. */
@NullMarked
package dev.holdfire.agent.weave.hook;

import org.jspecify.annotations.NullMarked;
