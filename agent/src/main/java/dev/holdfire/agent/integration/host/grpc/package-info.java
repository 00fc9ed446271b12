/** The server of gRPC Java. */
@NullMarked
package dev.holdfire.agent.integration.host.grpc;

import org.jspecify.annotations.NullMarked;
