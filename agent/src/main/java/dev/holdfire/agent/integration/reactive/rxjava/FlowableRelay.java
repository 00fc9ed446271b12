package dev.holdfire.agent.integration.reactive.rxjava;

import dev.holdfire.agent.integration.reactive.streams.StreamsRelay;
import io.reactivex.rxjava3.core.Flowable;
import io.reactivex.rxjava3.core.FlowableSubscriber;
import org.reactivestreams.Subscriber;

/** The relay for {@code Flowable}, which would put any other subscriber behind a strict one. */
final class FlowableRelay extends StreamsRelay implements FlowableSubscriber<Object> {
  FlowableRelay(Subscriber<Object> subscriber) {
    super(subscriber);
  }

  @Override
  protected void subscribeTo(Object publisher) {
    if (publisher instanceof Flowable<?> own) {
      own.subscribe(this);
    } else {
      super.subscribeTo(publisher);
    }
  }
}
