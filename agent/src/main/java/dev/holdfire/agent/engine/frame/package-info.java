/** What surrounds a call: whose it is, its requests and its failure counts, on any thread. */
@NullMarked
package dev.holdfire.agent.engine.frame;

import org.jspecify.annotations.NullMarked;
