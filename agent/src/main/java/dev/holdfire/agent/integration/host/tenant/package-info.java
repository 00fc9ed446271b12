/** Where {@code holdfire.scope-from} reads a thread's tenant. */
@NullMarked
package dev.holdfire.agent.integration.host.tenant;

import org.jspecify.annotations.NullMarked;
