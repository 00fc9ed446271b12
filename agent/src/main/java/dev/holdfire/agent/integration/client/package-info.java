/** Clients inside a tool. */
@NullMarked
package dev.holdfire.agent.integration.client;

import org.jspecify.annotations.NullMarked;
