/** The {@code scan} command: what the agent would find in an application, read from its files. */
@NullMarked
package dev.holdfire.agent.cli.scan;

import org.jspecify.annotations.NullMarked;
