/** stripe-java. */
@NullMarked
package dev.holdfire.agent.integration.client.service.stripe;

import org.jspecify.annotations.NullMarked;
