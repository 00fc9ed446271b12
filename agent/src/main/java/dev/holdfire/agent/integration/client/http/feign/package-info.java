/** Feign, blocking and async. */
@NullMarked
package dev.holdfire.agent.integration.client.http.feign;

import org.jspecify.annotations.NullMarked;
