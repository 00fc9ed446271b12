package dev.holdfire.it.reactive;

import dev.holdfire.IdempotencyKey;
import dev.holdfire.Invocation;
import dev.holdfire.Mutating;
import dev.holdfire.it.harness.FarSide;
import dev.holdfire.it.harness.Fork;
import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.core.Flowable;
import io.reactivex.rxjava3.core.Maybe;
import io.reactivex.rxjava3.core.Observable;
import io.reactivex.rxjava3.core.Single;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Flow;
import org.reactivestreams.FlowAdapters;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** A write of each lazy type. When it reaches the far side depends on its {@link Style}. */
final class LazyDesk {
  static final String LAST = "last";

  final FarSide farSide = new FarSide();
  final String subject = Fork.unique();

  /** The invocation's id and number, as the body and then the pipeline saw them. */
  final List<String> seen = new CopyOnWriteArrayList<>();

  /** Completed, unless a test holds the answers back. */
  volatile CompletableFuture<Void> answered = CompletableFuture.completedFuture(null);

  private final Style style;

  enum Style {
    /** At each subscription. */
    LAZY,
    /** In the body, which returns the future of its answer. */
    FUTURE,
    /** In the body, which waits for the answer. */
    BLOCKING
  }

  LazyDesk(Style style) {
    this.style = style;
  }

  LazyDesk losing(int answers) {
    farSide.losingAnswers(answers);
    return this;
  }

  int count() {
    return farSide.count();
  }

  @Mutating
  Mono<String> mono(String what, @IdempotencyKey String key) {
    return reactor(what);
  }

  @Mutating
  Flux<String> flux(String what, @IdempotencyKey String key) {
    return style == Style.BLOCKING
        ? Flux.fromIterable(both(what))
        : reactor(what).concatWith(Mono.just(LAST));
  }

  @Mutating
  Publisher<String> publisher(String what, @IdempotencyKey String key) {
    return style == Style.BLOCKING
        ? Flowable.fromIterable(both(what))
        : rx(what).concatWith(Single.just(LAST));
  }

  @Mutating
  Flow.Publisher<String> flowPublisher(String what, @IdempotencyKey String key) {
    return style == Style.BLOCKING
        ? Multi.createFrom().iterable(both(what))
        : FlowAdapters.toFlowPublisher(reactor(what).concatWith(Mono.just(LAST)));
  }

  @Mutating
  Flowable<String> flowable(String what, @IdempotencyKey String key) {
    return style == Style.BLOCKING
        ? Flowable.fromIterable(both(what))
        : rx(what).concatWith(Single.just(LAST));
  }

  @Mutating
  Observable<String> observable(String what, @IdempotencyKey String key) {
    return style == Style.BLOCKING
        ? Observable.fromIterable(both(what))
        : rx(what).toObservable().concatWith(Single.just(LAST));
  }

  @Mutating
  Single<String> single(String what, @IdempotencyKey String key) {
    return rx(what);
  }

  @Mutating
  Maybe<String> maybe(String what, @IdempotencyKey String key) {
    return style == Style.BLOCKING ? Maybe.just(farSide.send(what)) : rx(what).toMaybe();
  }

  @Mutating
  Completable completable(String what, @IdempotencyKey String key) {
    Single<String> answer = rx(what);
    return style == Style.BLOCKING ? Completable.complete() : answer.ignoreElement();
  }

  @Mutating
  Uni<String> uni(String what, @IdempotencyKey String key) {
    return mutiny(what);
  }

  @Mutating
  Multi<String> multi(String what, @IdempotencyKey String key) {
    return style == Style.BLOCKING
        ? Multi.createFrom().iterable(both(what))
        : mutiny(what).toMulti().onCompletion().continueWith(LAST);
  }

  private Mono<String> reactor(String what) {
    see();
    return switch (style) {
      case LAZY -> Mono.defer(() -> Mono.fromFuture(send(what)));
      case FUTURE -> Mono.fromFuture(send(what));
      case BLOCKING -> Mono.just(farSide.send(what));
    };
  }

  private Single<String> rx(String what) {
    see();
    return switch (style) {
      case LAZY -> Single.defer(() -> Single.fromCompletionStage(send(what)));
      case FUTURE -> Single.fromCompletionStage(send(what));
      case BLOCKING -> Single.just(farSide.send(what));
    };
  }

  private Uni<String> mutiny(String what) {
    see();
    return switch (style) {
      case LAZY -> Uni.createFrom().completionStage(() -> send(what));
      case FUTURE -> Uni.createFrom().completionStage(send(what));
      case BLOCKING -> Uni.createFrom().item(farSide.send(what));
    };
  }

  private List<String> both(String what) {
    return List.of(farSide.send(what), LAST);
  }

  private CompletableFuture<String> send(String what) {
    see();
    try {
      String answer = farSide.send(what);
      return answered.thenApply(unused -> answer);
    } catch (UncheckedIOException lost) {
      return CompletableFuture.failedFuture(lost);
    }
  }

  private void see() {
    if (Fork.guarded()) {
      seen.add(Invocation.current().id() + "/" + Invocation.current().attempt());
    }
  }
}
