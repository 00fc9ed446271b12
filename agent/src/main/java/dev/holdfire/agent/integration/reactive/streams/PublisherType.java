package dev.holdfire.agent.integration.reactive.streams;

import dev.holdfire.agent.engine.signal.LazyType;
import dev.holdfire.agent.engine.signal.Relay;
import dev.holdfire.agent.integration.reactive.flow.FlowType;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.reactivestreams.FlowAdapters;
import org.reactivestreams.Publisher;

/** A Reactive Streams {@code Publisher} of no known library. */
public enum PublisherType implements LazyType {
  PUBLISHER;

  @Override
  public boolean isSingle() {
    return false;
  }

  @Override
  public Object create(Consumer<Relay> onSubscribe) {
    Publisher<Object> value =
        subscriber -> onSubscribe.accept(new StreamsRelay(Objects.requireNonNull(subscriber)));
    return value;
  }

  @Override
  public Object just(List<?> items) {
    return FlowAdapters.toPublisher(FlowType.PUBLISHER.just(items));
  }

  @Override
  public Object error(Throwable error) {
    return FlowAdapters.toPublisher(FlowType.PUBLISHER.error(error));
  }

  @Override
  public Content contentOf(Object value) {
    return Content.WORK;
  }
}
