/** Spring Cloud AWS SQS: each delivery of a message is one run of a request. */
@NullMarked
package dev.holdfire.agent.integration.host.sqs;

import org.jspecify.annotations.NullMarked;
