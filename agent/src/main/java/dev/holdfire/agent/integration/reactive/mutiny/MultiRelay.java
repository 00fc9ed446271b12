package dev.holdfire.agent.integration.reactive.mutiny;

import dev.holdfire.agent.integration.reactive.flow.FlowRelay;
import io.smallrye.mutiny.Context;
import io.smallrye.mutiny.subscription.ContextSupport;
import io.smallrye.mutiny.subscription.MultiSubscriber;
import java.util.concurrent.Flow;

/** The relay for {@code Multi}. */
final class MultiRelay extends FlowRelay implements MultiSubscriber<Object>, ContextSupport {
  MultiRelay(Flow.Subscriber<Object> subscriber) {
    super(subscriber);
  }

  @Override
  public Context context() {
    return subscriber instanceof ContextSupport carrier ? carrier.context() : Context.empty();
  }

  @Override
  public void onItem(Object item) {
    onNext(item);
  }

  @Override
  public void onFailure(Throwable error) {
    onError(error);
  }

  @Override
  public void onCompletion() {
    onComplete();
  }
}
