/** The AWS SDK for Java 2. */
@NullMarked
package dev.holdfire.agent.integration.client.service.aws;

import org.jspecify.annotations.NullMarked;
