package dev.holdfire.agent.gateway.relay;

import dev.holdfire.agent.gateway.wire.Failure;
import dev.holdfire.agent.gateway.wire.Head;
import dev.holdfire.agent.gateway.wire.Headers;
import dev.holdfire.agent.gateway.wire.Message;
import dev.holdfire.agent.gateway.wire.Mirrors;
import dev.holdfire.agent.gateway.wire.RawJson;
import dev.holdfire.agent.gateway.wire.Receiver;
import dev.holdfire.agent.gateway.wire.Reply;
import dev.holdfire.agent.gateway.wire.Server;
import dev.holdfire.agent.gateway.wire.Threads;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Passes the messages of one session between its host and its server. It changes none but {@code
 * tools/call}, and reads others only to learn hints, cancellations and the ends of tasks.
 */
public final class Relay implements Receiver {
  private static final String PROGRESS_TOKEN = "progressToken";

  final Guarding guarding;
  final Server server;
  final Guarding.Session session;
  final OwnRequests own = new OwnRequests(this);
  final Tasks tasks = new Tasks();
  private final OpenRequests open = new OpenRequests();
  private final Reply unasked;
  private volatile RawJson capabilities = RawJson.ABSENT;

  /**
   * @param unasked where the server's messages go if they belong to no request
   * @param isOneHost false if hosts without a session share it
   */
  public Relay(Guarding guarding, Server server, Reply unasked, boolean isOneHost) {
    this.guarding = guarding;
    this.server = server;
    this.unasked = unasked;
    this.session = guarding.newSession(isOneHost);
  }

  /**
   * It returns once the message is on its way or has to wait, so that messages keep their order.
   */
  public void fromHost(Message message, Headers headers, Reply reply) {
    if (message.isRequest()) {
      begin(message, headers, reply);
    } else if (message.batch().stream().anyMatch(this::needsReading)) {
      eachFromHost(message.batch(), headers, reply);
    } else if (own.takeHostsAnswer(message)
        || (message.is(Message.CANCELLED) && !cancel(message))) {
      reply.end();
    } else {
      server.send(message, headersFor(message, headers), streamTo(reply));
    }
  }

  /** Sends the members of a batch one by one, and answers with a batch. */
  public void eachFromHost(List<Message> members, Headers headers, Reply reply) {
    Batch batch = new Batch(members.size(), reply);
    members.forEach(member -> fromHost(member, headers, batch.newMember()));
  }

  /** Takes a stream of the server's that belongs to no request, and passes it to the reply. */
  public Receiver streamTo(Reply reply) {
    return new Receiver() {
      @Override
      public void head(Head head) {
        reply.head(head);
      }

      @Override
      public void message(Message message) {
        fromServer(message, reply);
      }

      @Override
      public void event(byte[] raw) {
        reply.event(raw);
      }

      @Override
      public void ended(@Nullable Failure failure) {
        if (failure == null) {
          reply.end();
        } else {
          reply.fail(failure, null);
        }
      }
    };
  }

  /** Notes what the host can do, from its {@code initialize}. */
  public void introduce(Message initialize) {
    capabilities = initialize.params().get("capabilities").detached();
  }

  /** A message on the server's one stream, which may belong to any request. */
  @Override
  public void message(Message message) {
    fromServer(message, null);
  }

  /** The server is gone, or the gateway is about to be. */
  @Override
  public void ended(@Nullable Failure failure) {
    own.giveUp();
    open.all().forEach(exchange -> exchange.ended(failure));
    tasks.giveUp();
  }

  /** The host has ended the session, and will hear no answer that is still to come. */
  public void hostLeft() {
    open.all().forEach(Exchange::hostLeft);
    own.giveUp();
  }

  /** As {@link #hostLeft}, and then gives the server a little time for what it has begun. */
  public void windDown() {
    hostLeft();
    boolean finishes = guarding.options.finishesWrites();
    // A process that was told of a cancellation can still answer while it is being stopped.
    Threads.awaitUntil(
        () -> isIdle() && !((finishes || server.hasStreams()) && hasOpenWrites()),
        Duration.ofSeconds(finishes ? 30 : 5));
  }

  /** Whether no request waits for an answer that is going to come. */
  public boolean isIdle() {
    return open.all().stream()
        .noneMatch(
            exchange -> exchange.isAwaited() && !exchange.request.is("subscriptions/listen"));
  }

  public boolean hasOpenWrites() {
    return open.all().stream().anyMatch(Exchange::isOpenWrite);
  }

  /** The reply is that of the stream on which it came, or null if there is only one stream. */
  void fromServer(Message message, @Nullable Reply via) {
    if (message.batch().stream().anyMatch(member -> requestOf(member) != null)) {
      message.batch().forEach(member -> fromServer(member, via));
      return;
    }
    Exchange exchange = requestOf(message);
    if (exchange != null) {
      exchange.answered(message, via != null ? via : exchange.reply);
    } else if (!message.isAnswer() || !own.isOwn(message.id())) {
      if (message.is("notifications/tools/list_changed")) {
        guarding.catalog.changed();
      }
      tasks.noteNotification(message);
      if (!(via != null ? via : streamFor(message)).send(message) && via == null) {
        unasked.send(message);
      }
    }
  }

  void noteAnswer(Exchange exchange, Message answer) {
    if (exchange.request.is(Catalog.LIST)) {
      guarding.catalog.learn(answer.result());
    }
    tasks.noteAnswer(exchange.request, answer, !own.isOwn(answer.id()) && !exchange.isCancelled());
  }

  /** A host on standard streams sends no headers, and the gateway may have changed the message. */
  Headers headersFor(Message message, Headers given) {
    if (!server.hasStreams()
        || !message.isStateless()
        || (!given.all().isEmpty() && !message.is(Message.CALL) && !own.isOwn(message.id()))) {
      return given;
    }
    RawJson schema =
        message.is(Message.CALL) ? guarding.catalog.known(message).input() : RawJson.ABSENT;
    return given.over(Mirrors.of(message, schema));
  }

  RawJson capabilitiesFor(Message request) {
    return request.isStateless()
        ? request.meta().get(Message.PROTOCOL + "clientCapabilities")
        : capabilities;
  }

  void start(Exchange exchange) {
    open.add(exchange);
    exchange.begin();
  }

  void forget(Exchange exchange) {
    open.remove(exchange);
  }

  private void begin(Message request, Headers headers, Reply reply) {
    Message local = tasks.answerLocally(request);
    if (local != null) {
      reply.send(local);
      reply.end();
      return;
    }
    if (request.is(Message.INITIALIZE)) {
      introduce(request);
    }
    Exchange exchange =
        isGuarded(request)
            ? new ToolCall(this, request, headers, reply)
            : new Exchange(this, request, headers, reply);
    reply.whenClosed(() -> closedByHost(exchange));
    start(exchange);
  }

  private boolean isGuarded(Message request) {
    return request.is(Message.CALL)
        && request.params().get("name").asText() != null
        && guarding.isOn();
  }

  private boolean needsReading(Message member) {
    return isGuarded(member)
        || member.is(Message.CANCELLED)
        || member.method().startsWith("tasks/")
        || own.isOwn(member.id());
  }

  /** Returns whether the notification is to go on to the server. */
  private boolean cancel(Message notification) {
    Exchange exchange = open.cancelledBy(notification.params().get("requestId"));
    if (exchange == null) {
      return true;
    }
    boolean isPassedOn = exchange.cancel();
    if (!server.hasStreams()) {
      exchange.reply.end();
    } else if (isPassedOn && exchange.request.isStateless()) {
      exchange.closeStream();
      return false;
    } else if (isPassedOn && exchange.isOnlyForItsHost()) {
      // A server may keep the stream of a cancelled request open for ever.
      Threads.after(Duration.ofSeconds(1), exchange::closeStream);
    }
    return isPassedOn;
  }

  private void closedByHost(Exchange exchange) {
    if (!exchange.request.isStateless()) {
      exchange.hostLeft();
    }
    if (exchange.request.isStateless() ? exchange.cancel() : exchange.isOnlyForItsHost()) {
      exchange.closeStream();
    }
  }

  private @Nullable Exchange requestOf(Message message) {
    return message.isAnswer() ? open.answeredBy(message.id()) : null;
  }

  /**
   * What concerns a request must reach an HTTP host on that request's stream, before its answer.
   */
  private Reply streamFor(Message message) {
    RawJson token = message.params().get(PROGRESS_TOKEN);
    if (!token.isPresent() && !message.isRequest() && !message.is("notifications/message")) {
      return unasked;
    }
    return open.all().stream()
        .filter(exchange -> exchange.isAwaited() && !own.isOwn(exchange.request.id()))
        .filter(
            exchange ->
                !token.isPresent()
                    || token.isWrittenAs(exchange.request.meta().get(PROGRESS_TOKEN)))
        .map(exchange -> exchange.reply)
        .reduce(unasked, (older, newer) -> newer);
  }
}
