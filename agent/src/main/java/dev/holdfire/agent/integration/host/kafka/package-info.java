/** Spring Kafka: each delivery of a record is one run of a request. */
@NullMarked
package dev.holdfire.agent.integration.host.kafka;

import org.jspecify.annotations.NullMarked;
