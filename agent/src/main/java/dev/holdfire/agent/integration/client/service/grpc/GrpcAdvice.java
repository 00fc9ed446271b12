package dev.holdfire.agent.integration.client.service.grpc;

import static io.grpc.Metadata.ASCII_STRING_MARSHALLER;

import dev.holdfire.agent.engine.frame.Frame;
import dev.holdfire.agent.engine.frame.Frames;
import dev.holdfire.agent.engine.model.SendOutcome;
import dev.holdfire.agent.engine.model.Wire;
import dev.holdfire.agent.engine.send.SendFrames;
import dev.holdfire.agent.heap.WeakIdentityMap;
import io.grpc.Attributes;
import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.ClientCall;
import io.grpc.ClientStreamTracer;
import io.grpc.ForwardingClientCall.SimpleForwardingClientCall;
import io.grpc.ForwardingClientCallListener.SimpleForwardingClientCallListener;
import io.grpc.InternalMetadata;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.MethodDescriptor.MethodType;
import io.grpc.Status;
import io.grpc.internal.ClientStreamListener.RpcProgress;
import java.util.Map;
import java.util.Objects;
import net.bytebuddy.asm.Advice;
import net.bytebuddy.asm.Advice.AssignReturned.ToArguments;
import net.bytebuddy.asm.Advice.AssignReturned.ToArguments.ToArgument;
import net.bytebuddy.asm.Advice.AssignReturned.ToReturned;
import org.jspecify.annotations.Nullable;

/** Follows a call from its channel to its streams, and reads how they end. */
final class GrpcAdvice {
  private static final CallOptions.Key<Tag> TAG = CallOptions.Key.create("holdfire");
  private static final Metadata.Key<String> IDEMPOTENCY_KEY = keyOf(Wire.IDEMPOTENCY_KEY);
  private static final Metadata.Key<String> REFUSAL = keyOf(Wire.REFUSAL);
  private static final Metadata.Key<String> HTTP_STATUS =
      InternalMetadata.keyOf(":status", ASCII_STRING_MARSHALLER);

  /** By retriable stream, and by the listener of each of its streams that has failed. */
  private static final WeakIdentityMap<Object, Tag> TAGS = new WeakIdentityMap<>();

  private GrpcAdvice() {}

  static boolean isRetryable(boolean saysThePolicy, Object listener) {
    return saysThePolicy && mayResend(listener);
  }

  /** A server's pushback asks for a retry whatever the status. */
  static @Nullable Integer pushback(@Nullable Integer millis, Object listener) {
    return millis == null || millis < 0 || mayResend(listener) ? millis : null;
  }

  private static Metadata.Key<String> keyOf(String name) {
    return Metadata.Key.of(name, ASCII_STRING_MARSHALLER);
  }

  private static boolean mayResend(Object listener) {
    Tag tag = TAGS.get(listener);
    return tag == null || tag.rpc.mayResend();
  }

  /** Watches how far the latest stream of a call gets. */
  private static final class Tag extends ClientStreamTracer.Factory {
    final Rpc rpc = new Rpc();
    volatile boolean isSent;
    volatile boolean hasHeaders;
    volatile boolean hasTrailers;

    /** Whether a stream's message has gone either way. The server may have acted on it. */
    volatile boolean hasStreamed;

    private final MethodType type;

    Tag(MethodType type) {
      this.type = type;
    }

    @Override
    public ClientStreamTracer newClientStreamTracer(
        ClientStreamTracer.StreamInfo info, Metadata headers) {
      rpc.streamOpened();
      isSent = false;
      return new ClientStreamTracer() {
        @Override
        public void streamCreated(Attributes transport, Metadata sent) {
          isSent = true;
          hasTrailers = false;
        }

        /** For versions that do not tell of a stream's creation. */
        @Override
        public void outboundHeaders() {
          isSent = true;
        }

        @Override
        public void outboundMessage(int number) {
          if (!type.clientSendsOneMessage()) {
            hasStreamed = true;
          }
        }

        @Override
        public void inboundMessage(int number) {
          if (!type.serverSendsOneMessage()) {
            hasStreamed = true;
          }
        }

        @Override
        public void inboundHeaders() {
          hasHeaders = true;
        }

        @Override
        public void inboundTrailers(Metadata trailers) {
          hasTrailers = true;
        }
      };
    }

    /** A refusal in mid-stream is only of the latest message, and earlier ones may be applied. */
    SendOutcome outcomeOf(Status status, Metadata trailers) {
      SendOutcome how = endingByStatus(status, trailers).given(trailers.get(REFUSAL));
      if (!hasStreamed || how == SendOutcome.ANSWERED || how.isInDoubt()) {
        return how;
      } else if (how == SendOutcome.NEVER_SENT) {
        rpc.leftTrace();
        return how;
      }
      return SendOutcome.SERVER_ERROR;
    }

    private SendOutcome endingByStatus(Status status, Metadata trailers) {
      if (status.isOk()) {
        return SendOutcome.ANSWERED;
      } else if (!isSent) {
        return SendOutcome.NEVER_SENT;
      } else if ("429".equals(trailers.get(HTTP_STATUS))) {
        return SendOutcome.TURNED_AWAY;
      } else if (!hasTrailers) {
        // The client made this status up, so its code says nothing about the server.
        return SendOutcome.LOST;
      }
      return switch (status.getCode()) {
        case RESOURCE_EXHAUSTED, UNAUTHENTICATED ->
            hasHeaders ? SendOutcome.SERVER_ERROR : SendOutcome.TURNED_AWAY;
        // As with a 409, an earlier call with the same key may be applied or under way.
        case ALREADY_EXISTS, ABORTED ->
            hasHeaders || rpc.hasKey() ? SendOutcome.UNPROVEN : SendOutcome.REJECTED;
        case INVALID_ARGUMENT,
            NOT_FOUND,
            PERMISSION_DENIED,
            FAILED_PRECONDITION,
            OUT_OF_RANGE,
            UNIMPLEMENTED ->
            hasHeaders ? SendOutcome.UNPROVEN : SendOutcome.REJECTED;
        case DEADLINE_EXCEEDED, CANCELLED -> SendOutcome.LOST;
        default -> SendOutcome.SERVER_ERROR;
      };
    }
  }

  /** Reports a call's ending before the application hears of it. */
  private static final class ReportingCall<Q, A> extends SimpleForwardingClientCall<Q, A> {
    private final Tag tag;
    private final MethodDescriptor<?, ?> method;
    private final String authority;
    private final @Nullable Frame creator = Frames.capture();
    private volatile boolean hasAnswer;
    private volatile boolean isCancelled;
    private volatile boolean isClosed;

    ReportingCall(ClientCall<Q, A> call, Tag tag, MethodDescriptor<?, ?> method, String authority) {
      super(call);
      this.tag = tag;
      this.method = method;
      this.authority = authority;
    }

    @Override
    public void start(Listener<A> listener, Metadata headers) {
      asCreator(
          () -> {
            String ownKey = headers.get(IDEMPOTENCY_KEY);
            Map<String, String> added =
                tag.rpc.start(authority, method.getFullMethodName(), method.isSafe(), ownKey);
            super.start(reportingTo(listener), added.isEmpty() ? headers : with(added, headers));
          });
    }

    @Override
    public void cancel(@Nullable String message, @Nullable Throwable cause) {
      if (!isClosed) {
        isCancelled = true;
        report(Status.CANCELLED, new Metadata());
      }
      super.cancel(message, cause);
    }

    private Listener<A> reportingTo(Listener<A> listener) {
      return new SimpleForwardingClientCallListener<>(listener) {
        @Override
        public void onHeaders(Metadata headers) {
          asCreator(() -> super.onHeaders(headers));
        }

        @Override
        public void onReady() {
          asCreator(super::onReady);
        }

        @Override
        public void onMessage(A message) {
          hasAnswer = true;
          asCreator(() -> super.onMessage(message));
        }

        @Override
        public void onClose(Status status, Metadata trailers) {
          isClosed = true;
          report(status, trailers);
          tag.rpc.release();
          asCreator(() -> super.onClose(status, trailers));
        }
      };
    }

    /** A callback's own calls are the tool's too, but a stream may long outlive the tool. */
    private void asCreator(Runnable action) {
      Frame displaced = Frames.resume(creator);
      if (!SendFrames.isInsideWrite()) {
        Frames.restore(displaced);
      }
      try {
        action.run();
      } finally {
        Frames.restore(displaced);
      }
    }

    /** An application that hangs up on a stream of answers has lost nothing. */
    private void report(Status status, Metadata trailers) {
      SendOutcome how =
          isCancelled && hasAnswer ? SendOutcome.ANSWERED : tag.outcomeOf(status, trailers);
      tag.rpc.ended(how, status.getCause());
    }

    /** A copy, in case the application sends its headers again. */
    private static Metadata with(Map<String, String> added, Metadata headers) {
      Metadata keyed = new Metadata();
      keyed.merge(headers);
      added.forEach(
          (name, value) -> {
            Metadata.Key<String> key = keyOf(name);
            keyed.discardAll(key);
            keyed.put(key, value);
          });
      return keyed;
    }
  }

  static final class NewCall {
    private NewCall() {}

    @Advice.OnMethodEnter(inline = false)
    @ToArguments(@ToArgument(1))
    static CallOptions enter(
        @Advice.Argument(0) MethodDescriptor<?, ?> method,
        @Advice.Argument(1) CallOptions options) {
      if (!SendFrames.isInsideWrite()) {
        return options;
      }
      Tag tag = new Tag(method.getType());
      return options.withOption(TAG, tag).withStreamTracerFactory(tag);
    }

    @Advice.OnMethodExit(inline = false)
    @ToReturned
    static ClientCall<?, ?> exit(
        @Advice.This Channel channel,
        @Advice.Argument(0) MethodDescriptor<?, ?> method,
        @Advice.Enter CallOptions options,
        @Advice.Return ClientCall<?, ?> call) {
      Tag tag = options.getOption(TAG);
      if (tag == null) {
        return call;
      }
      String authority = Objects.requireNonNullElse(options.getAuthority(), channel.authority());
      return new ReportingCall<>(call, tag, method, authority);
    }
  }

  static final class NewStream {
    private NewStream() {}

    @Advice.OnMethodExit(inline = false)
    static void exit(@Advice.Argument(1) CallOptions options, @Advice.Return Object stream) {
      Tag tag = options.getOption(TAG);
      if (tag != null) {
        TAGS.put(stream, tag);
      }
    }
  }

  static final class Closed {
    private Closed() {}

    @Advice.OnMethodEnter(inline = false)
    static @Nullable Object enter(
        @Advice.This Object listener,
        @Advice.FieldValue("this$0") Object stream,
        @Advice.Argument(0) Status status,
        @Advice.Argument(1) RpcProgress progress,
        @Advice.Argument(2) Metadata trailers) {
      Tag tag = status.isOk() ? null : TAGS.get(stream);
      if (tag == null) {
        return null;
      }
      tag.isSent &= progress == RpcProgress.PROCESSED;
      tag.rpc.streamFailed(tag.outcomeOf(status, trailers), status.getCause());
      TAGS.put(listener, tag);
      return tag.rpc;
    }

    @Advice.OnMethodExit(inline = false)
    static void exit(@Advice.Enter @Nullable Object tagged) {
      Runnable hedge = tagged instanceof Rpc rpc ? rpc.streamClosed() : null;
      if (hedge != null) {
        hedge.run();
      }
    }
  }

  static final class HedgeDue {
    private HedgeDue() {}

    @Advice.OnMethodEnter(inline = false, skipOn = Advice.OnNonDefaultValue.class)
    static boolean enter(@Advice.This Runnable hedge, @Advice.FieldValue("this$0") Object stream) {
      Tag tag = TAGS.get(stream);
      return tag != null && tag.rpc.holdsBack(hedge);
    }
  }

  static final class HedgeMoved {
    private HedgeMoved() {}

    @Advice.OnMethodEnter(inline = false)
    static void enter(@Advice.This Object stream, @Advice.Argument(0) @Nullable Integer millis) {
      Tag tag = millis == null ? null : TAGS.get(stream);
      if (tag != null) {
        tag.rpc.forgetHedge();
      }
    }
  }
}
