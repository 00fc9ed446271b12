package dev.holdfire.it.services;

import static dev.holdfire.it.services.Tools.failedWrite;
import static dev.holdfire.it.services.Tools.isInDoubtAfterSwallowing;
import static dev.holdfire.it.services.Tools.onceInsteadOf;
import static dev.holdfire.it.services.Tools.retryingThrice;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.it.harness.ForkedTest;
import dev.holdfire.it.services.GrpcPeer.Answer;
import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.ClientCall;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor.MethodType;
import io.grpc.Status;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** A status that turns a unary call away may come after a part of a stream was applied. */
class GrpcStreamsIT {
  private static final List<Status> REFUSALS =
      List.of(Status.RESOURCE_EXHAUSTED, Status.UNAUTHENTICATED, Status.INVALID_ARGUMENT);

  @ForkedTest(bothWays = true)
  void aStreamThatHasSentAMessageIsNotSentAgain() throws IOException {
    try (GrpcPeer server = new GrpcPeer()) {
      Channel retrying = server.channel(GrpcPeer.RETRIES);
      Channel plain = server.channel(Map.of());
      server.always(Answer.of(Status.RESOURCE_EXHAUSTED));
      for (MethodType type : List.of(MethodType.CLIENT_STREAMING, MethodType.BIDI_STREAMING)) {
        failedWrite(() -> send(retrying, type));
        assertThat(server.takeCount()).as("%s", type).isEqualTo(onceInsteadOf(4));

        failedWrite(() -> retryingThrice(() -> send(plain, type)));
        assertThat(server.takeCount()).as("%s", type).isEqualTo(onceInsteadOf(3));
      }

      failedWrite(() -> send(retrying, MethodType.SERVER_STREAMING));
      assertThat(server.takeCount()).as("one request, turned away").isEqualTo(4);
    }
  }

  @ForkedTest
  void aRefusalInMidStreamLeavesTheCallInDoubt() throws IOException {
    try (GrpcPeer server = new GrpcPeer()) {
      Channel channel = server.channel(Map.of());
      for (Status refusal : REFUSALS) {
        server.always(Answer.of(refusal));
        assertThat(isInDoubtAfterSwallowing(() -> send(channel, MethodType.CLIENT_STREAMING)))
            .isTrue();
        assertThat(isInDoubtAfterSwallowing(() -> send(channel, MethodType.UNARY))).isFalse();

        server.always(
            call -> {
              call.sendHeaders(new Metadata());
              call.sendMessage("the first part is done");
              call.close(refusal, new Metadata());
            });
        assertThat(isInDoubtAfterSwallowing(() -> send(channel, MethodType.SERVER_STREAMING)))
            .isTrue();
      }
    }
  }

  /** Sends one message, and throws the status that ends the call. */
  private static Void send(Channel channel, MethodType type) {
    var closed = new CompletableFuture<Void>();
    ClientCall<String, String> call =
        channel.newCall(GrpcPeer.CREATE.toBuilder().setType(type).build(), CallOptions.DEFAULT);
    call.start(
        new ClientCall.Listener<>() {
          @Override
          public void onClose(Status status, Metadata trailers) {
            closed.completeExceptionally(status.asRuntimeException());
          }
        },
        new Metadata());
    call.request(2);
    call.sendMessage("row");
    call.halfClose();
    return closed.join();
  }
}
