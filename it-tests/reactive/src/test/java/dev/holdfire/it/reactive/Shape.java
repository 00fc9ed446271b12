package dev.holdfire.it.reactive;

import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.core.Flowable;
import io.reactivex.rxjava3.core.Maybe;
import io.reactivex.rxjava3.core.Observable;
import io.reactivex.rxjava3.core.Single;
import io.smallrye.mutiny.Uni;
import java.util.List;
import java.util.concurrent.Flow;
import java.util.function.Consumer;
import java.util.function.Function;
import org.reactivestreams.FlowAdapters;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Every lazy type: how to call the tool that returns it, and how to subscribe to its value. */
@SuppressWarnings("ImmutableEnumChecker")
enum Shape {
  MONO(LazyDesk::mono, value -> (Mono<?>) value),
  FLUX(LazyDesk::flux, value -> (Flux<?>) value),
  PUBLISHER(LazyDesk::publisher, value -> (Publisher<?>) value),
  FLOW_PUBLISHER(LazyDesk::flowPublisher, Shape::ofFlow),
  FLOWABLE(LazyDesk::flowable, value -> (Flowable<?>) value),
  OBSERVABLE(
      LazyDesk::observable,
      value ->
          ((Observable<?>) value)
              .toFlowable(io.reactivex.rxjava3.core.BackpressureStrategy.BUFFER)),
  SINGLE(LazyDesk::single, value -> ((Single<?>) value).toFlowable()),
  MAYBE(LazyDesk::maybe, value -> ((Maybe<?>) value).toFlowable()),
  COMPLETABLE(LazyDesk::completable, value -> ((Completable) value).toFlowable()),
  UNI(LazyDesk::uni, value -> ofFlow(((Uni<?>) value).toMulti())),
  MULTI(LazyDesk::multi, Shape::ofFlow);

  private final Tool tool;
  private final Function<Object, Publisher<?>> adapter;

  private interface Tool {
    Object call(LazyDesk desk, String subject, String key);
  }

  Shape(Tool tool, Function<Object, Publisher<?>> adapter) {
    this.tool = tool;
    this.adapter = adapter;
  }

  static void each(Consumer<Shape> test) {
    Each.of(values(), test);
  }

  /** Calls the tool now, and subscribes to nothing. */
  Mono<List<Object>> call(LazyDesk desk) {
    return call(desk, null);
  }

  Mono<List<Object>> call(LazyDesk desk, String key) {
    return Flux.<Object>from(adapter.apply(tool.call(desk, desk.subject, key))).collectList();
  }

  /** What a subscriber gets when the far side gives this answer. */
  List<Object> items(String answer) {
    return switch (this) {
      case COMPLETABLE -> List.of();
      case MONO, SINGLE, MAYBE, UNI -> List.of(answer);
      default -> List.of(answer, LazyDesk.LAST);
    };
  }

  private static Publisher<?> ofFlow(Object value) {
    return FlowAdapters.toPublisher((Flow.Publisher<?>) value);
  }
}
