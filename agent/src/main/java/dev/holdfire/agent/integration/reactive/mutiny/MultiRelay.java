package dev.holdfire.agent.integration.reactive.mutiny;

import dev.holdfire.agent.integration.reactive.flow.FlowRelay;
import io.smallrye.mutiny.Context;
import io.smallrye.mutiny.subscription.ContextSupport;
import io.smallrye.mutiny.subscription.MultiSubscriber;
import java.util.concurrent.Flow;
import org.jspecify.annotations.Nullable;

/** The relay for {@code Multi}. */
final class MultiRelay extends FlowRelay implements MultiSubscriber<Object>, ContextSupport {
  /** Null if it is another library's. Mutiny's own take an item with one call less. */
  private final @Nullable MultiSubscriber<Object> own;

  MultiRelay(Flow.Subscriber<Object> subscriber) {
    super(subscriber);
    own = subscriber instanceof MultiSubscriber<Object> known ? known : null;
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
  @SuppressWarnings("NullAway") // No item is null.
  protected void passItem(@Nullable Object item) {
    if (own != null) {
      own.onItem(item);
    } else {
      super.passItem(item);
    }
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
