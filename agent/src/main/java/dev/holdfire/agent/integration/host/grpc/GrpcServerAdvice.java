package dev.holdfire.agent.integration.host.grpc;

import static io.grpc.Metadata.ASCII_STRING_MARSHALLER;

import dev.holdfire.agent.engine.frame.Frame;
import dev.holdfire.agent.engine.frame.Frames;
import dev.holdfire.agent.engine.model.Wire;
import dev.holdfire.agent.engine.served.Problem;
import dev.holdfire.agent.engine.served.ServedRequest;
import dev.holdfire.agent.integration.Installed;
import io.grpc.ForwardingServerCall.SimpleForwardingServerCall;
import io.grpc.ForwardingServerCallListener.SimpleForwardingServerCallListener;
import io.grpc.InternalMetadata;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.Status;
import io.grpc.internal.ServerStream;
import org.jspecify.annotations.Nullable;

/** Runs a call that has a key or a scope in its frame, and tells the caller of a refusal. */
final class GrpcServerAdvice {
  private static final Metadata.Key<String> REFUSAL =
      Metadata.Key.of(Wire.REFUSAL, ASCII_STRING_MARSHALLER);
  private static final Metadata.Key<String> INVOCATION_ID =
      Metadata.Key.of(Wire.INVOCATION_ID, ASCII_STRING_MARSHALLER);

  private GrpcServerAdvice() {}

  static <Q, A> ServerCall.@Nullable Listener<Q> startCall(
      ServerCallHandler<Q, A> handler, ServerCall<Q, A> call, Metadata headers, Object transport) {
    ServedRequest request =
        GrpcIncoming.begin(
            call.getMethodDescriptor().getFullMethodName(), InternalMetadata.serialize(headers));
    if (request == null) {
      return handler.startCall(call, headers);
    }
    ServerCall.Listener<Q> listener = null;
    Frame displaced = Frames.resume(request.frame());
    try {
      listener = handler.startCall(new EndingCall<>(call, request), headers);
      return listener == null ? null : new FramedListener<>(listener, request);
    } finally {
      Frames.restore(displaced);
      if (listener == null) {
        request.end(false);
      }
    }
  }

  /** A status that the application has chosen stays. gRPC's own for any exception is UNKNOWN. */
  static void close(ServerStream stream, Status status, Metadata trailers, Object closer) {
    Throwable cause = status.getCause();
    Problem problem = cause == null ? null : Installed.engine().serving().problemOf(cause);
    if (problem == null) {
      stream.close(status, trailers);
      return;
    }
    Metadata marked = new Metadata();
    marked.merge(trailers);
    marked.put(REFUSAL, problem.refusal());
    String id = problem.invocationId();
    if (id != null) {
      marked.put(INVOCATION_ID, id);
    }
    stream.close(
        status.getCode() == Status.Code.UNKNOWN
            ? statusOf(problem).withDescription(problem.detail()).withCause(cause)
            : status,
        marked);
  }

  private static Status statusOf(Problem problem) {
    return switch (problem.status()) {
      case 400 -> Status.INVALID_ARGUMENT;
      case 409 -> problem.refusal().equals(Wire.APPLIED) ? Status.ALREADY_EXISTS : Status.ABORTED;
      case 422 -> Status.FAILED_PRECONDITION;
      default -> Status.UNAVAILABLE;
    };
  }

  private static final class EndingCall<Q, A> extends SimpleForwardingServerCall<Q, A> {
    private final ServedRequest request;

    EndingCall(ServerCall<Q, A> call, ServedRequest request) {
      super(call);
      this.request = request;
    }

    @Override
    public void close(Status status, Metadata trailers) {
      request.end(status.isOk());
      super.close(status, trailers);
    }
  }

  private static final class FramedListener<Q> extends SimpleForwardingServerCallListener<Q> {
    private final ServedRequest request;

    FramedListener(ServerCall.Listener<Q> listener, ServedRequest request) {
      super(listener);
      this.request = request;
    }

    @Override
    public void onMessage(Q message) {
      inFrame(() -> super.onMessage(message));
    }

    @Override
    public void onHalfClose() {
      inFrame(super::onHalfClose);
    }

    @Override
    public void onReady() {
      inFrame(super::onReady);
    }

    @Override
    public void onComplete() {
      inFrame(super::onComplete);
    }

    /** A caller that has gone says nothing against the work, which may well go on. */
    @Override
    public void onCancel() {
      inFrame(super::onCancel);
      request.end(true);
    }

    private void inFrame(Runnable event) {
      try {
        Frames.run(request.frame(), event);
      } catch (RuntimeException | Error failure) {
        request.end(false);
        throw failure;
      }
    }
  }
}
