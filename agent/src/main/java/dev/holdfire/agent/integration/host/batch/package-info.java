/** Spring Batch: each pass over a chunk, its scan included, is one run of a request. */
@BesideLibrary
@NullMarked
package dev.holdfire.agent.integration.host.batch;

import dev.holdfire.agent.weave.hook.BesideLibrary;
import org.jspecify.annotations.NullMarked;
