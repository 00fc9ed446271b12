package dev.holdfire.agent.integration.client.http.jdk;

import dev.holdfire.agent.engine.send.HttpBody;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.http.HttpRequest.BodyPublisher;
import java.net.http.HttpRequest.BodyPublishers;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Stands between a request's publisher and the client, and reports the bytes of the first
 * subscription. It may {@link #readAhead} of the client, which then gets those bytes first.
 */
final class SentBody implements BodyPublisher, Flow.Subscriber<ByteBuffer> {
  private final BodyPublisher publisher;
  private final HttpBody body;
  private final AtomicBoolean isTaken = new AtomicBoolean();
  private final CompletableFuture<Flow.Subscriber<? super ByteBuffer>> connected =
      new CompletableFuture<>();
  private volatile @Nullable Ahead ahead;
  private volatile Flow.@Nullable Subscription upstream;
  private volatile Flow.@Nullable Subscriber<? super ByteBuffer> client;
  private volatile boolean isRefused;

  private record Ahead(ByteArrayOutputStream bytes, CompletableFuture<@Nullable Void> done) {}

  SentBody(BodyPublisher publisher, HttpBody body) {
    this.publisher = publisher;
    this.body = body;
  }

  /** Reads until the body is known for a repeat or cleared. The future fails for a repeat. */
  CompletableFuture<@Nullable Void> readAhead() {
    Ahead reading = new Ahead(new ByteArrayOutputStream(), new CompletableFuture<>());
    ahead = reading;
    publisher.subscribe(this);
    return reading.done;
  }

  @Override
  public long contentLength() {
    return publisher.contentLength();
  }

  @Override
  public void subscribe(Flow.Subscriber<? super ByteBuffer> subscriber) {
    Ahead read = ahead;
    if (isTaken.getAndSet(true)) {
      publisher.subscribe(subscriber);
    } else if (read == null) {
      client = subscriber;
      publisher.subscribe(this);
    } else {
      BodyPublishers.concat(
              BodyPublishers.ofByteArray(read.bytes.toByteArray()),
              BodyPublishers.fromPublisher(this::connect))
          .subscribe(subscriber);
    }
  }

  private void connect(Flow.Subscriber<? super ByteBuffer> subscriber) {
    client = subscriber;
    subscriber.onSubscribe(upstream);
    connected.complete(subscriber);
  }

  @Override
  public void onSubscribe(Flow.Subscription subscription) {
    upstream = subscription;
    Flow.Subscriber<? super ByteBuffer> waiting = client;
    if (waiting != null) {
      connect(waiting);
    } else {
      subscription.request(1);
    }
  }

  @Override
  public void onNext(ByteBuffer bytes) {
    if (isRefused) {
      return;
    }
    try {
      body.add(bytes);
    } catch (IOException refusal) {
      refuse(refusal);
      return;
    }
    Flow.Subscriber<? super ByteBuffer> subscriber = client;
    if (subscriber != null) {
      subscriber.onNext(bytes);
      return;
    }
    byte[] copy = new byte[bytes.remaining()];
    bytes.get(copy);
    Objects.requireNonNull(ahead).bytes.writeBytes(copy);
    if (body.isHeldBack()) {
      Objects.requireNonNull(upstream).request(1);
    } else {
      endReadingAhead(null);
    }
  }

  @Override
  public void onComplete() {
    if (isRefused) {
      return;
    }
    try {
      body.end();
    } catch (IOException refusal) {
      refuse(refusal);
      return;
    }
    var unused = connected.thenAccept(Flow.Subscriber::onComplete);
    endReadingAhead(null);
  }

  @Override
  public void onError(Throwable error) {
    var unused = connected.thenAccept(subscriber -> subscriber.onError(error));
    endReadingAhead(isRefused ? error : null);
  }

  private void refuse(IOException refusal) {
    isRefused = true;
    Objects.requireNonNull(upstream).cancel();
    onError(refusal);
  }

  private void endReadingAhead(@Nullable Throwable refusal) {
    Ahead reading = ahead;
    if (reading != null && refusal != null) {
      reading.done.completeExceptionally(refusal);
    } else if (reading != null) {
      reading.done.complete(null);
    }
  }
}
