/** Spring AMQP: each delivery of a message is one run of a request. */
@NullMarked
package dev.holdfire.agent.integration.host.amqp;

import org.jspecify.annotations.NullMarked;
