package dev.holdfire.agent.integration.reactive.flow;

import dev.holdfire.agent.engine.signal.LazyType;
import dev.holdfire.agent.engine.signal.Relay;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Flow;
import java.util.function.Consumer;

/** A {@code Flow.Publisher} of no known library. */
public enum FlowType implements LazyType {
  PUBLISHER;

  @Override
  public boolean isSingle() {
    return false;
  }

  @Override
  public Flow.Publisher<Object> create(Consumer<Relay> onSubscribe) {
    return subscriber -> onSubscribe.accept(new FlowRelay(Objects.requireNonNull(subscriber)));
  }

  @Override
  public Flow.Publisher<Object> just(List<?> items) {
    return subscriber -> new KnownItems(subscriber, items).start();
  }

  @Override
  public Flow.Publisher<Object> error(Throwable error) {
    return subscriber -> new KnownItems(subscriber, List.of()).fail(error);
  }

  @Override
  public Content contentOf(Object value) {
    return Content.WORK;
  }
}
