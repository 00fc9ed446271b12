/** Lettuce, the Redis client. */
@NullMarked
package dev.holdfire.agent.integration.client.service.lettuce;

import org.jspecify.annotations.NullMarked;
