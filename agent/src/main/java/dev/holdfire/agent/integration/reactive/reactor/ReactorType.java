package dev.holdfire.agent.integration.reactive.reactor;

import dev.holdfire.agent.engine.frame.Frame;
import dev.holdfire.agent.engine.frame.Frames;
import dev.holdfire.agent.engine.signal.LazyType;
import dev.holdfire.agent.engine.signal.Relay;
import dev.holdfire.agent.engine.signal.SubscriptionBoundary;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.reactivestreams.Publisher;
import reactor.core.CoreSubscriber;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Reactor's lazy types. Only advice can use them, since only it sees the library. */
public enum ReactorType implements LazyType {
  MONO,
  FLUX;

  private static final Pattern RESULTS =
      Pattern.compile("(Mono|Flux)(Just|Empty|Array|Iterable|CompletionStage)");
  private static final Pattern ERRORS = Pattern.compile("(Mono|Flux)Error");

  @Override
  public boolean isSingle() {
    return this == MONO;
  }

  @Override
  public Object create(Consumer<Relay> onSubscribe) {
    return isSingle() ? new RelayedMono(onSubscribe) : new RelayedFlux(onSubscribe);
  }

  @Override
  public Object createForTool(Consumer<Relay> onSubscribe) {
    return create(
        relay -> {
          ContextUser user = ContextUser.unknownIn((ReactorRelay) relay);
          if (user == null) {
            onSubscribe.accept(relay);
          } else {
            Frame frame = Frames.capture();
            Publisher<?> call = (Publisher<?>) within(frame, create(onSubscribe));
            relay.open(new SubscriptionBoundary(frame, frame), user.whenKnown().thenMany(call));
          }
        });
  }

  @Override
  public Object just(List<?> items) {
    return isSingle() ? Mono.justOrEmpty(items.stream().findFirst()) : Flux.fromIterable(items);
  }

  @Override
  public Object error(Throwable error) {
    return isSingle() ? Mono.error(error) : Flux.error(error);
  }

  @Override
  public Content contentOf(Object value) {
    return Content.byName(value, "reactor.core.", RESULTS, ERRORS);
  }

  /** Marks the values that restore their subscribers' frames themselves. */
  interface Relayed {}

  private static final class RelayedMono extends Mono<Object> implements Relayed {
    private final Consumer<Relay> onSubscribe;

    RelayedMono(Consumer<Relay> onSubscribe) {
      this.onSubscribe = onSubscribe;
    }

    @Override
    public void subscribe(CoreSubscriber<? super Object> subscriber) {
      onSubscribe.accept(new ReactorRelay(subscriber));
    }
  }

  private static final class RelayedFlux extends Flux<Object> implements Relayed {
    private final Consumer<Relay> onSubscribe;

    RelayedFlux(Consumer<Relay> onSubscribe) {
      this.onSubscribe = onSubscribe;
    }

    @Override
    public void subscribe(CoreSubscriber<? super Object> subscriber) {
      onSubscribe.accept(new ReactorRelay(subscriber));
    }
  }
}
