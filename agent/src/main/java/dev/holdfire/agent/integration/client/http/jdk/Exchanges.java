package dev.holdfire.agent.integration.client.http.jdk;

import dev.holdfire.agent.engine.frame.Frames;
import dev.holdfire.agent.engine.send.HttpBody;
import dev.holdfire.agent.engine.send.HttpSend;
import dev.holdfire.agent.engine.send.SendFrames;
import dev.holdfire.agent.heap.Classes;
import dev.holdfire.agent.integration.Installed;
import dev.holdfire.agent.integration.client.http.Members;
import dev.holdfire.agent.integration.client.http.Sends;
import java.io.IOException;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublisher;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandler;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The handlers of the hooks. Each returns what its advice needs, or null. */
final class Exchanges {
  private Exchanges() {}

  static @Nullable Object creates(Object created) {
    if (!SendFrames.isInsideWrite()) {
      return null;
    }
    HttpRequest request = (HttpRequest) created;
    return Installed.engine()
        .clients()
        .http("jdk-httpclient", request.method(), request.uri().toString(), key(request));
  }

  static @Nullable Object watches(Object send, @Nullable Object handler) {
    return handler instanceof BodyHandler<?> bodies ? watching(bodies, (HttpSend) send) : null;
  }

  static @Nullable Object tags(Object exchange, @Nullable Object send) {
    Sends.tag(exchange, (HttpSend) send);
    return null;
  }

  /** Returns a later start, which fails if the request must not be sent. */
  @SuppressWarnings("FutureReturnValueIgnored") // The client gets it back under its own type.
  static @Nullable Object starts(Object exchange, @Nullable Object signal) {
    HttpSend send = Sends.of(exchange);
    if (send == null
        || !(signal instanceof CompletableFuture<?> start)
        || !(Members.read(exchange, "request") instanceof HttpRequest request)
        || !send.comparesBody(request.method())) {
      return null;
    }
    BodyPublisher publisher = request.bodyPublisher().orElseGet(BodyPublishers::noBody);
    HttpBody stored = StoredBody.of(publisher);
    HttpBody body = stored != null ? stored : HttpBody.passing(publisher.contentLength());
    try {
      send.carries(request.method(), key(request), body);
    } catch (IOException refusal) {
      return start.thenCompose(unused -> CompletableFuture.failedFuture(refusal));
    }
    if (stored != null) {
      return null;
    }
    SentBody sent = new SentBody(publisher, body);
    // The request is the client's own copy.
    Members.write(request, "requestPublisher", sent);
    return body.holdBack() ? start.thenCompose(unused -> sent.readAhead()) : null;
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The client gets it back under its own type.
  static @Nullable Object awaits(Object exchange, @Nullable Object result) {
    HttpSend send = Sends.of(exchange);
    if (send == null || !(result instanceof CompletableFuture<?> future)) {
      return null;
    }
    return orRepeatedAnswer(future, exchange, send)
        .whenComplete(
            (response, error) -> {
              if (error != null) {
                send.failed(Objects.requireNonNullElse(error.getCause(), error));
              }
            });
  }

  static @Nullable Object sends(Object exchange, @Nullable Object hop) {
    HttpSend send = Sends.of(exchange);
    if (send == null || !(hop instanceof HttpRequest request)) {
      return null;
    }
    send.sending(request.method(), key(request))
        .forEach((name, value) -> Members.call(request, "setSystemHeader", name, value));
    return null;
  }

  /** Not every version tells a refused stream from any other reset. */
  static @Nullable Object resets(Object hop, @Nullable Object frame) {
    HttpSend send = Sends.of(Classes.readField(hop, "multi"));
    if (send != null
        && frame != null
        && Objects.equals(Classes.readField(frame, "errorCode"), Sends.REFUSED_STREAM)) {
      send.unprocessed(null);
    }
    return null;
  }

  static @Nullable Object cancels(Object exchange) {
    HttpSend send = Sends.of(exchange);
    if (send != null) {
      send.cancelled();
    }
    return null;
  }

  /** The client itself checks only plain connections. */
  static @Nullable Object isDead(Object connection) {
    if (!Sends.needsLiveConnection()
        || Objects.equals(Members.call(connection, "checkOpen"), true)) {
      return null;
    }
    Members.call(connection, "close");
    return connection;
  }

  private static CompletableFuture<Object> orRepeatedAnswer(
      CompletableFuture<?> result, Object exchange, HttpSend send) {
    @SuppressWarnings("unchecked") // Nothing completes it from here.
    CompletableFuture<Object> response = (CompletableFuture<Object>) result;
    HttpRequest request = (HttpRequest) Members.read(exchange, "request");
    BodyHandler<?> handler = (BodyHandler<?>) Members.read(exchange, "responseHandler");
    return response.exceptionallyCompose(
        error ->
            send.statusInstead() > 0
                ? RepeatedAnswer.of(send.statusInstead(), request, handler)
                : CompletableFuture.failedFuture(error));
  }

  private static <T> BodyHandler<T> watching(BodyHandler<T> handler, HttpSend send) {
    return answer -> {
      send.answered(
          answer.statusCode(), answer.headers().firstValue(HttpSend.REFUSAL_HEADER).orElse(null));
      return new WatchedBody<>(Frames.call(send.surroundings(), () -> handler.apply(answer)), send);
    };
  }

  private static @Nullable String key(HttpRequest request) {
    return request.headers().firstValue(HttpSend.KEY_HEADER).orElse(null);
  }
}
