/** The Jedis clients that retry. */
@NullMarked
package dev.holdfire.agent.integration.client.service.jedis;

import org.jspecify.annotations.NullMarked;
