/** gRPC Java. */
@NullMarked
package dev.holdfire.agent.integration.client.service.grpc;

import org.jspecify.annotations.NullMarked;
