package dev.holdfire.agent.gateway.server;

import static java.util.Objects.requireNonNull;

import dev.holdfire.agent.gateway.wire.Failure;
import dev.holdfire.agent.gateway.wire.Head;
import dev.holdfire.agent.gateway.wire.Headers;
import dev.holdfire.agent.gateway.wire.Message;
import dev.holdfire.agent.gateway.wire.RawJson;
import dev.holdfire.agent.gateway.wire.Receiver;
import dev.holdfire.agent.gateway.wire.Server;
import dev.holdfire.agent.gateway.wire.Threads;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A server at a URL, for a host on standard streams. It does what that host would do over HTTP: it
 * keeps the session, listens for the server's own messages, and resumes streams.
 */
public final class UrlClient implements Server {
  private static final Headers USUAL =
      Headers.NONE
          .with(Headers.CONTENT_TYPE, Headers.JSON)
          .with("Accept", Headers.JSON + ", " + Headers.EVENTS);
  private static final String INITIALIZED = "notifications/initialized";
  private static final Duration TO_INITIALIZE = Duration.ofSeconds(30);
  private static final Duration TO_ACCEPT = Duration.ofSeconds(2);
  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(30);
  private static final int MAX_FAILED_RESUMPTIONS = 3;
  private static final int NOT_FOUND = 404;

  private final UrlServer server;
  private volatile Consumer<Message> unasked = message -> {};
  private volatile Headers session = USUAL;
  private volatile @Nullable Message initialize;
  private volatile @Nullable ServerStream listening;

  public UrlClient(UrlServer server) {
    this.server = server;
  }

  /** Names the receiver of the messages that belong to no request. */
  public void readInto(Receiver receiver) {
    unasked = receiver::message;
  }

  @Override
  public Runnable send(Message message, Headers headers, Receiver receiver) {
    if (message.isStateless()) {
      return server.send(message, headers.over(USUAL), receiver);
    }
    if (message.is(Message.INITIALIZE)) {
      initialize = message;
      beginSession(message, receiver);
      return NO_STREAM;
    }
    ServerStream stream = new ServerStream(message, receiver);
    stream.post();
    if (!message.isRequest()) {
      // Requests on separate connections could overtake each other.
      Threads.await(stream.done, TO_ACCEPT);
    }
    if (message.is(INITIALIZED)) {
      listen();
    }
    return stream::close;
  }

  @Override
  public boolean hasStreams() {
    return true;
  }

  public void endSession() {
    stopListening();
    Headers ended = session;
    session = USUAL;
    initialize = null;
    if (ended.get(Headers.SESSION) != null) {
      CompletableFuture<Boolean> done = new CompletableFuture<>();
      server.open("DELETE", ended, Receiver.ofEnd(failure -> done.complete(true)));
      Threads.await(done, TO_ACCEPT);
    }
  }

  /** Waits for the answer, since every later request needs its headers. Returns whether it came. */
  private boolean beginSession(Message request, Receiver receiver) {
    CompletableFuture<Boolean> answered = new CompletableFuture<>();
    server.send(
        request,
        USUAL,
        new Receiver() {
          private @Nullable String id;

          @Override
          public void head(Head head) {
            id = head.headers().get(Headers.SESSION);
          }

          @Override
          public void message(Message message) {
            if (message.result().isPresent()) {
              String revision = message.result().get("protocolVersion").asText();
              session = USUAL.with(Headers.SESSION, id).with(Headers.REVISION, revision);
              answered.complete(true);
            }
            receiver.message(message);
          }

          @Override
          public void ended(@Nullable Failure failure) {
            receiver.ended(failure);
            answered.complete(false);
          }
        });
    return Boolean.TRUE.equals(Threads.await(answered, TO_INITIALIZE));
  }

  /** The host cannot know that its session has expired. Returns whether there is a new one. */
  @SuppressWarnings("ReferenceEquality") // Each session has one object, also if an id comes again.
  private synchronized boolean renew(Headers expired) {
    Message request = initialize;
    if (session != expired || request == null) {
      return request != null;
    }
    if (!beginSession(request, Receiver.NOBODY)) {
      return false;
    }
    CompletableFuture<Boolean> done = new CompletableFuture<>();
    Message initialized = Message.request(RawJson.ABSENT, INITIALIZED, RawJson.ABSENT);
    server.send(initialized, session, Receiver.ofEnd(failure -> done.complete(true)));
    Threads.await(done, TO_ACCEPT);
    listen();
    return true;
  }

  private void listen() {
    stopListening();
    ServerStream stream = new ServerStream(null, unasked::accept);
    listening = stream;
    stream.resume();
    // What the server sends before it has this stream is lost.
    Threads.await(stream.begun, Duration.ofMillis(200));
  }

  private void stopListening() {
    ServerStream stream = listening;
    if (stream != null) {
      stream.close();
    }
  }

  /** What the server sends for one message, or for none, over however many connections. */
  private final class ServerStream extends Resumable {
    final CompletableFuture<Boolean> begun = new CompletableFuture<>();
    final CompletableFuture<Boolean> done = new CompletableFuture<>();
    private final @Nullable Message message;
    private final Receiver receiver;
    private volatile Headers headers = session;
    private volatile Runnable closeConnection = NO_STREAM;
    private volatile boolean isClosed;
    private volatile boolean isRenewed;
    private volatile boolean isTaken;
    private final AtomicInteger failures = new AtomicInteger();

    ServerStream(@Nullable Message message, Receiver receiver) {
      super(receiver);
      this.message = message;
      this.receiver = receiver;
    }

    void post() {
      headers = session;
      closeConnection = server.send(requireNonNull(message), headers, this);
    }

    void resume() {
      Headers asked = headers.with(Headers.CONTENT_TYPE, null).with("Accept", Headers.EVENTS);
      closeConnection = server.open("GET", asked.with("Last-Event-ID", lastEvent()), this);
      if (isClosed) {
        closeConnection.run();
      }
    }

    void close() {
      isClosed = true;
      closeConnection.run();
    }

    @Override
    public void head(Head head) {
      isTaken = true;
      failures.set(0);
      super.head(head);
      begun.complete(true);
    }

    @Override
    public void ended(@Nullable Failure failure) {
      begun.complete(false);
      boolean isTurnedAway = failure != null && failure.kind() == Failure.Kind.TURNED_AWAY;
      if (isExpired(failure) && renew(headers)) {
        isRenewed = true;
        post();
      } else if (!isClosed && !isTurnedAway && message == null) {
        Duration pause = pause().multipliedBy(failures.incrementAndGet());
        Threads.after(Collections.min(List.of(pause, LONGEST_PAUSE)), this::resume);
      } else if (!isClosed
          && !isTurnedAway
          && canBeResumed()
          && failures.incrementAndGet() <= MAX_FAILED_RESUMPTIONS) {
        Threads.after(pause(), this::resume);
      } else {
        // A failure to resume says nothing about the request, which the server had taken.
        receiver.ended(isTaken && failure != null ? Failure.lost(failure.cause()) : failure);
        done.complete(true);
      }
    }

    private boolean isExpired(@Nullable Failure failure) {
      return failure != null
          && failure.hasStatus(NOT_FOUND)
          && message != null
          && message.isRequest()
          && headers.get(Headers.SESSION) != null
          && !isTaken
          && !isRenewed
          && !isClosed;
    }
  }
}
