package dev.holdfire.agent.integration.reactive.flow;

import dev.holdfire.agent.engine.signal.Relay;
import java.util.concurrent.Flow;
import org.jspecify.annotations.Nullable;

/** The relay for the JDK's publishers. */
@SuppressWarnings("NullAway") // No item is null, and signals follow onSubscribe.
public class FlowRelay extends Relay implements Flow.Subscriber<Object>, Flow.Subscription {
  protected final Flow.Subscriber<Object> subscriber;
  private Flow.@Nullable Subscription source;

  public FlowRelay(Flow.Subscriber<Object> subscriber) {
    this.subscriber = subscriber;
  }

  @Override
  public void onSubscribe(Flow.Subscription subscription) {
    source = subscription;
    receiveSubscription();
  }

  @Override
  protected void subscribeTo(Object publisher) {
    ((Flow.Publisher<?>) publisher).subscribe(this);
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
