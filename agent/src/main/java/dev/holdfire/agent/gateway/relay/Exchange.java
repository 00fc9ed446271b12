package dev.holdfire.agent.gateway.relay;

import static java.util.Objects.requireNonNullElse;

import dev.holdfire.agent.gateway.wire.Failure;
import dev.holdfire.agent.gateway.wire.Head;
import dev.holdfire.agent.gateway.wire.Headers;
import dev.holdfire.agent.gateway.wire.Message;
import dev.holdfire.agent.gateway.wire.Receiver;
import dev.holdfire.agent.gateway.wire.Reply;
import dev.holdfire.agent.gateway.wire.Server;
import dev.holdfire.agent.gateway.wire.Threads;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** One request, from its arrival until its answer has been passed back. */
class Exchange implements Receiver {
  /** A server should end a stream after its answer, and some leave it open for ever. */
  private static final Duration AFTER_THE_ANSWER = Duration.ofSeconds(5);

  final Relay relay;
  final Message request;
  final Headers headers;
  final Reply reply;
  final String key;
  private final AtomicReference<Runnable> closing = new AtomicReference<>(Server.NO_STREAM);
  private volatile Runnable callOffClosing = () -> {};
  private volatile boolean isStreamUnwanted;
  private volatile boolean isAnswered;
  private volatile boolean isCancelled;

  Exchange(Relay relay, Message request, Headers headers, Reply reply) {
    this.relay = relay;
    this.request = request;
    this.headers = headers;
    this.reply = reply;
    this.key = Message.keyOf(request.id());
  }

  void begin() {
    forward(request);
  }

  /** Sends the request, or what the gateway has made of it. */
  final void forward(Message message) {
    closing.set(relay.server.send(message, relay.headersFor(message, headers), this));
    if (isStreamUnwanted) {
      closeStream();
    }
  }

  @Override
  public final void head(Head head) {
    reply.head(head);
  }

  @Override
  public final void message(Message message) {
    if (message.isAnswer() && Message.keyOf(message.id()).equals(key)) {
      answered(message, reply);
      callOffClosing = Threads.after(AFTER_THE_ANSWER, this::closeStream);
    } else {
      relay.fromServer(message, reply);
    }
  }

  @Override
  public final void event(byte[] raw) {
    reply.event(raw);
  }

  @Override
  public final void ended(@Nullable Failure failure) {
    callOffClosing.run();
    if (isAnswered) {
      reply.end();
    } else {
      failed(
          requireNonNullElse(failure, Failure.lost("the server's stream ended without an answer")));
    }
  }

  /** The server has answered, on this request's stream or on the one that the reply belongs to. */
  void answered(Message answer, Reply via) {
    relay.noteAnswer(this, answer);
    relay.forget(this);
    deliver(answer, via);
  }

  void failed(Failure failure) {
    relay.forget(this);
    tellOf(failure, failure.toError(request.id()));
  }

  /** The host has cancelled it. Returns whether the server is to be told. */
  boolean cancel() {
    markCancelled();
    relay.forget(this);
    return true;
  }

  /** The host has gone without a word. Over stateless HTTP, that is how it cancels. */
  void hostLeft() {}

  /** Whether a host is waiting for it. */
  boolean isAwaited() {
    return !isAnswered && !isCancelled;
  }

  /** Whether nobody else has a use for its answer. */
  boolean isOnlyForItsHost() {
    return true;
  }

  /** Whether an exit would lose the outcome of a write. */
  boolean isOpenWrite() {
    return false;
  }

  /** Returns false if the host is known not to get it. */
  final boolean deliver(Message answer, Reply via) {
    isAnswered = true;
    boolean isDelivered = via.send(answer);
    if (!relay.server.hasStreams()) {
      reply.end();
    }
    return isDelivered;
  }

  final void tellOf(Failure failure, Message error) {
    boolean wasAwaited = isAwaited();
    isAnswered |= failure.kind() != Failure.Kind.ELSEWHERE;
    reply.fail(failure, wasAwaited ? error : null);
  }

  final void closeStream() {
    isStreamUnwanted = true;
    closing.getAndSet(Server.NO_STREAM).run();
  }

  final void markCancelled() {
    isCancelled = true;
  }

  final boolean isCancelled() {
    return isCancelled;
  }

  final boolean isAnswered() {
    return isAnswered;
  }
}
