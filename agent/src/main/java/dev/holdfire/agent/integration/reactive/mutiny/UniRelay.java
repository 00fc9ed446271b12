package dev.holdfire.agent.integration.reactive.mutiny;

import dev.holdfire.agent.engine.signal.Relay;
import io.smallrye.mutiny.Context;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.operators.AbstractUni;
import io.smallrye.mutiny.subscription.UniSubscriber;
import io.smallrye.mutiny.subscription.UniSubscription;
import org.jspecify.annotations.Nullable;

/** The relay for {@code Uni}. */
@SuppressWarnings("NullAway") // An item may be null, and signals follow onSubscribe.
final class UniRelay extends Relay implements UniSubscriber<Object>, UniSubscription {
  private final UniSubscriber<Object> subscriber;
  private @Nullable UniSubscription source;

  UniRelay(UniSubscriber<Object> subscriber) {
    this.subscriber = subscriber;
  }

  @Override
  public Context context() {
    return subscriber.context();
  }

  @Override
  public void onSubscribe(UniSubscription subscription) {
    source = subscription;
    receiveSubscription();
  }

  @Override
  public void onItem(Object item) {
    receiveOnlyItem(item);
  }

  @Override
  public void onFailure(Throwable error) {
    onError(error);
  }

  @Override
  protected void subscribeTo(Object uni) {
    AbstractUni.subscribe((Uni<?>) uni, this);
  }

  @Override
  protected void passSubscription(boolean throughRelay) {
    subscriber.onSubscribe(throughRelay ? this : source);
  }

  @Override
  protected void passItem(@Nullable Object item) {
    subscriber.onItem(item);
  }

  @Override
  protected void passError(Throwable error) {
    subscriber.onFailure(error);
  }

  @Override
  protected void passCancel() {
    if (source != null) {
      source.cancel();
    }
  }
}
