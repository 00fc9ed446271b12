/** HTTP clients inside a tool. */
@NullMarked
package dev.holdfire.agent.integration.client.http;

import org.jspecify.annotations.NullMarked;
