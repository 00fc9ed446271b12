/** Spring JMS: each delivery of a message is one run of a request. */
@NullMarked
package dev.holdfire.agent.integration.host.jms;

import org.jspecify.annotations.NullMarked;
