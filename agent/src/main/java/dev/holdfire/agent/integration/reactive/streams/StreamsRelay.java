package dev.holdfire.agent.integration.reactive.streams;

import dev.holdfire.agent.engine.signal.Relay;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import org.reactivestreams.Subscriber;
import org.reactivestreams.Subscription;

/** The relay for Reactive Streams, and the base of those for libraries that are built on it. */
@SuppressWarnings("NullAway") // A fused source signals null, and signals follow onSubscribe.
public class StreamsRelay extends Relay implements Subscriber<Object>, Subscription {
  protected final Subscriber<Object> subscriber;
  protected @Nullable Subscription source;

  public StreamsRelay(Subscriber<Object> subscriber) {
    this.subscriber = subscriber;
  }

  @Override
  public void onSubscribe(Subscription subscription) {
    source = subscription;
    receiveSubscription();
  }

  @Override
  protected void subscribeTo(Object publisher) {
    ((Publisher<?>) publisher).subscribe(this);
  }

  @Override
  protected void passSubscription(boolean throughRelay) {
    subscriber.onSubscribe(throughRelay ? this : source);
  }

  @Override
  protected void passItem(@Nullable Object item) {
    subscriber.onNext(item);
  }

  @Override
  protected void passCompletion() {
    subscriber.onComplete();
  }

  @Override
  protected void passError(Throwable error) {
    subscriber.onError(error);
  }

  @Override
  protected void passRequest(long count) {
    source.request(count);
  }

  @Override
  protected void passCancel() {
    if (source != null) {
      source.cancel();
    }
  }
}
