package dev.holdfire.agent.gateway.host;

import static java.util.Objects.requireNonNullElse;

import dev.holdfire.agent.gateway.wire.Failure;
import dev.holdfire.agent.gateway.wire.Head;
import dev.holdfire.agent.gateway.wire.Headers;
import dev.holdfire.agent.gateway.wire.Message;
import dev.holdfire.agent.gateway.wire.Mirrors;
import dev.holdfire.agent.gateway.wire.RawJson;
import dev.holdfire.agent.gateway.wire.Reply;
import dev.holdfire.agent.gateway.wire.Threads;
import java.io.IOException;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The response to one HTTP request of a host. It is the server's own response where there is one,
 * else one message as JSON, or several as server-sent events.
 */
public final class HttpReply implements Reply {
  private static final int HEADER_MISMATCH = -32020;
  private static final int METHOD_NOT_FOUND = -32601;
  private static final Set<Integer> BAD_REQUESTS = Set.of(HEADER_MISMATCH, -32021, -32022);

  private final HostConnection connection;
  private final boolean isForMessage;
  private final CompletableFuture<Boolean> done = new CompletableFuture<>();
  private final CompletableFuture<Boolean> closed = new CompletableFuture<>();
  private Headers own = Headers.NONE;
  private Consumer<Head> headWatcher = head -> {};
  private boolean errorsHaveStatus;
  private @Nullable Head serversHead;
  private boolean isStreaming;
  private boolean isAnswered;

  private interface Write {
    void run() throws IOException;
  }

  HttpReply(HostConnection connection, boolean isForMessage) {
    this.connection = connection;
    this.isForMessage = isForMessage;
  }

  @Override
  public synchronized void head(Head head) {
    headWatcher.accept(head);
    serversHead = head;
    if (head.headers().announceEvents()) {
      write(() -> beginStream(head));
    }
  }

  @Override
  public synchronized boolean send(Message message) {
    boolean isWhole =
        !isStreaming && (serversHead != null || message.isAnswer() || message.json().isArray());
    if (isWhole) {
      return finish(
          requireNonNullElse(serversHead, Head.of(statusOf(message), Headers.JSON)),
          message.json().toBytes());
    }
    return write(
        () -> {
          beginStream(Head.of(200, Headers.EVENTS));
          connection.stream(message.toEvent());
          isAnswered |= isForMessage && message.isAnswer();
        });
  }

  @Override
  public synchronized void event(byte[] raw) {
    write(() -> connection.stream(raw));
  }

  @Override
  public synchronized void end() {
    finish(requireNonNullElse(serversHead, Head.of(202, null)), new byte[0]);
  }

  /** A host reads no error from a response with a bad status, and a lost write's error matters. */
  @Override
  public synchronized void fail(Failure failure, @Nullable Message error) {
    if (isStreaming || failure.kind() == Failure.Kind.ELSEWHERE) {
      Reply.super.fail(failure, error);
    } else if (failure.head() != null) {
      finish(failure.head(), failure.body());
    } else if (error != null && failure.kind() == Failure.Kind.LOST) {
      finish(Head.of(200, Headers.JSON), error.json().toBytes());
    } else {
      refuse(502, error != null ? error : failure.toError(RawJson.NULL));
    }
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored")
  public void whenClosed(Runnable action) {
    closed.thenRun(action);
  }

  boolean isOpen() {
    return !done.isDone() && !closed.isDone();
  }

  synchronized void addHeader(String name, String value) {
    own = own.with(name, value);
  }

  synchronized void whenHeadIsKnown(Consumer<Head> watcher) {
    headWatcher = watcher;
  }

  /** The stateless revision tells some errors by the status too, which a process cannot do. */
  synchronized void giveErrorsTheirStatus() {
    errorsHaveStatus = true;
  }

  void refuse(int status, String text) {
    refuse(status, Message.error(RawJson.NULL, Message.INVALID_REQUEST, text));
  }

  synchronized void refuse(int status, Message error) {
    finish(Head.of(status, Headers.JSON), error.json().toBytes());
  }

  /** Refuses a stateless request whose headers do not match it, and returns whether it has. */
  boolean refuseMismatch(Message request, Headers headers) {
    String header =
        request.isStateless() && request.isRequest() ? Mirrors.mismatch(request, headers) : null;
    if (header != null) {
      refuse(
          400,
          Message.error(
              request.id(),
              HEADER_MISMATCH,
              "The header " + header + " is missing, or does not match the body."));
    }
    return header != null;
  }

  /** The host has closed its side of the connection. */
  void hostClosed() {
    // The lock lets a write that is under way end first, since the host may have read all of it.
    synchronized (this) {
      if (done.isDone() || isAnswered) {
        return;
      }
    }
    closed.complete(true);
  }

  void awaitEnd(Duration patience) {
    Threads.await(done, patience);
  }

  private int statusOf(Message answer) {
    Integer code = errorsHaveStatus ? answer.error().get("code").asInteger() : null;
    return code == null
        ? 200
        : code == METHOD_NOT_FOUND ? 404 : BAD_REQUESTS.contains(code) ? 400 : 200;
  }

  private void beginStream(Head head) throws IOException {
    if (!isStreaming) {
      isStreaming = true;
      connection.beginStream(
          head.status(),
          head.headers()
              .over(own)
              .over(
                  Headers.NONE.with("Cache-Control", "no-cache").with("X-Accel-Buffering", "no")));
    }
  }

  private boolean finish(Head head, byte[] body) {
    boolean isWritten =
        write(
            isStreaming
                ? connection::endStream
                : () -> connection.respond(head.status(), head.headers().over(own), body));
    if (done.complete(true)) {
      connection.replyEnded();
    }
    return isWritten;
  }

  /** A host that has closed only its own side may still be reading, but cannot be counted on. */
  private boolean write(Write write) {
    if (done.isDone()) {
      return false;
    }
    boolean wasClosed = closed.isDone();
    try {
      write.run();
      return !wasClosed;
    } catch (IOException gone) {
      connection.close();
      return false;
    }
  }
}
