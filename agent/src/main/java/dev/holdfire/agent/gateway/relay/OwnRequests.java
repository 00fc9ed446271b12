package dev.holdfire.agent.gateway.relay;

import dev.holdfire.agent.gateway.wire.Failure;
import dev.holdfire.agent.gateway.wire.Headers;
import dev.holdfire.agent.gateway.wire.Message;
import dev.holdfire.agent.gateway.wire.Mirrors;
import dev.holdfire.agent.gateway.wire.RawJson;
import dev.holdfire.agent.gateway.wire.Reply;
import dev.holdfire.agent.gateway.wire.Threads;
import java.time.Duration;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The requests that the gateway makes itself, of the server or of the host. Neither sees the
 * other's.
 */
final class OwnRequests {
  private static final String PREFIX =
      "holdfire-" + UUID.randomUUID().toString().substring(0, 8) + "-";

  private final Relay relay;
  private final Map<String, CompletableFuture<@Nullable Message>> questions =
      new ConcurrentHashMap<>();
  private volatile boolean isOver;

  OwnRequests(Relay relay) {
    this.relay = relay;
  }

  static RawJson newId() {
    return RawJson.string(PREFIX + UUID.randomUUID());
  }

  boolean isOwn(RawJson id) {
    String text = id.asText();
    return text != null && text.startsWith(PREFIX);
  }

  /**
   * Asks the server as the caller of another request would, with its credentials and its {@code
   * _meta}. Null if no answer came.
   */
  @Nullable Message askServer(
      Exchange asCallerOf, String method, RawJson params, Duration patience) {
    RawJson meta =
        asCallerOf
            .request
            .meta()
            .without(key -> key.equals("progressToken") || key.startsWith("dev.holdfire/"));
    Message request =
        Message.request(
            newId(), method, meta.members().isEmpty() ? params : params.with("_meta", meta));
    Headers headers =
        asCallerOf.headers.without(
            name -> Mirrors.isOne(name) || name.matches("(?i)idempotency-key|holdfire-.*"));
    CompletableFuture<@Nullable Message> answer = new CompletableFuture<>();
    Exchange exchange =
        new Exchange(relay, request, headers, new Awaited(answer, asCallerOf.reply));
    relay.start(exchange);
    Message found = Threads.await(answer, patience);
    if (!answer.isDone()) {
      exchange.cancel();
      exchange.closeStream();
    }
    return found;
  }

  /**
   * Asks the host. The future gives null if the session ends, and its caller may complete it so.
   */
  CompletableFuture<@Nullable Message> askHost(Reply reply, Message request) {
    String key = Message.keyOf(request.id());
    CompletableFuture<@Nullable Message> answer = new CompletableFuture<>();
    questions.put(key, answer);
    if (isOver || !reply.send(request)) {
      answer.complete(null);
    }
    return answer;
  }

  /** Withdraws the question, unless it has been answered. */
  void stopAsking(Reply reply, Message request) {
    if (questions.remove(Message.keyOf(request.id())) != null) {
      reply.send(Message.cancellationOf(request.id()));
    }
  }

  /** Whether this answers a question of the gateway's, and so is not for the server. */
  boolean takeHostsAnswer(Message message) {
    if (!message.isAnswer() || !isOwn(message.id())) {
      return false;
    }
    CompletableFuture<@Nullable Message> question = questions.remove(Message.keyOf(message.id()));
    if (question != null) {
      question.complete(message);
    }
    return true;
  }

  void giveUp() {
    isOver = true;
    questions.values().forEach(question -> question.complete(null));
  }

  /** A server may need something from the host before it answers, so its requests are passed on. */
  private record Awaited(CompletableFuture<@Nullable Message> answer, Reply host) implements Reply {
    @Override
    public boolean send(Message message) {
      return message.isAnswer()
          ? answer.complete(message)
          : message.isRequest() && host.send(message);
    }

    @Override
    public void fail(Failure failure, @Nullable Message error) {
      end();
    }

    @Override
    public void end() {
      answer.complete(null);
    }
  }
}
