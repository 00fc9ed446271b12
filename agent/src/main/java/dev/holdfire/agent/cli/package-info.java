/** The command line, under {@code java -jar}. It runs in the agent's own loader. */
@NullMarked
package dev.holdfire.agent.cli;

import org.jspecify.annotations.NullMarked;
