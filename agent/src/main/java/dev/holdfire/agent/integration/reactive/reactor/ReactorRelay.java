package dev.holdfire.agent.integration.reactive.reactor;

import dev.holdfire.agent.integration.reactive.streams.StreamsRelay;
import org.jspecify.annotations.Nullable;
import reactor.core.CorePublisher;
import reactor.core.CoreSubscriber;
import reactor.core.Scannable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.util.context.Context;

/** The relay for {@code Mono} and {@code Flux}. */
final class ReactorRelay extends StreamsRelay implements CoreSubscriber<Object>, Scannable {
  private final @Nullable Context context;

  ReactorRelay(CoreSubscriber<Object> subscriber) {
    this(subscriber, null);
  }

  /** The source sees this context, or the subscriber's if it is null. */
  ReactorRelay(CoreSubscriber<Object> subscriber, @Nullable Context context) {
    super(subscriber);
    this.context = context;
  }

  @Override
  public Context currentContext() {
    return context != null ? context : ((CoreSubscriber<?>) subscriber).currentContext();
  }

  @Override
  @SuppressWarnings("rawtypes") // As the library declares it.
  public @Nullable Object scanUnsafe(Attr key) {
    return key == Attr.ACTUAL ? subscriber : key == Attr.PARENT ? source : null;
  }

  @Override
  protected void subscribeTo(Object publisher) {
    // Tests for a class come first, being much the faster.
    if (publisher instanceof Mono<?> mono) {
      mono.subscribe(this);
    } else if (publisher instanceof Flux<?> flux) {
      flux.subscribe(this);
    } else if (publisher instanceof CorePublisher<?> own) {
      own.subscribe(this);
    } else {
      super.subscribeTo(publisher);
    }
  }
}
