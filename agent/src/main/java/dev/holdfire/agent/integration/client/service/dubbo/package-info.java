/** Apache Dubbo's consumer. */
@NullMarked
package dev.holdfire.agent.integration.client.service.dubbo;

import org.jspecify.annotations.NullMarked;
