package dev.holdfire.it.reactive;

import io.reactivex.rxjava3.core.Flowable;
import io.reactivex.rxjava3.core.Maybe;
import io.reactivex.rxjava3.core.Observable;
import io.reactivex.rxjava3.core.Single;
import io.reactivex.rxjava3.subjects.SingleSubject;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import org.reactivestreams.FlowAdapters;
import org.reactivestreams.Publisher;
import org.reactivestreams.Subscription;
import reactor.core.CoreSubscriber;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.core.scheduler.Schedulers;

/** A way for a pipeline to reach another thread before it does some work, under two retries. */
@SuppressWarnings("ImmutableEnumChecker")
enum Hop {
  ELASTIC(
      (loop, work) -> reactor(Mono.fromSupplier(work).subscribeOn(Schedulers.boundedElastic()))),
  PARALLEL_RAILS(
      (loop, work) ->
          reactor(
              Flux.just(1)
                  .parallel(2)
                  .runOn(Schedulers.parallel())
                  .map(unused -> work.get())
                  .sequential())),
  SUBSCRIBE_ON_LOOP(
      (loop, work) -> reactor(Mono.fromSupplier(work).subscribeOn(Schedulers.fromExecutor(loop)))),
  PUBLISH_ON_LOOP(
      (loop, work) ->
          reactor(
              Flux.range(1, 1)
                  .publishOn(Schedulers.fromExecutor(loop, true))
                  .map(unused -> work.get()))),
  DELAY((loop, work) -> reactor(Mono.delay(Duration.ofMillis(1)).then(Mono.fromSupplier(work)))),
  INTERVAL(
      (loop, work) ->
          reactor(
              Flux.concat(Flux.interval(Duration.ofMillis(1)), Flux.never())
                  .take(1)
                  .map(unused -> work.get()))),
  CALLBACK(
      (loop, work) ->
          reactor(Mono.create(sink -> loop.execute(sink::success)).then(Mono.fromSupplier(work)))),
  SINK(
      (loop, work) ->
          reactor(
              Mono.just(1)
                  .hide()
                  .flatMap(
                      unused -> {
                        Sinks.One<Integer> sink = Sinks.one();
                        loop.execute(() -> sink.tryEmitValue(1));
                        return sink.asMono();
                      })
                  .map(unused -> work.get()))),
  FOREIGN_PUBLISHER(
      (loop, work) ->
          reactor(Flux.just(1).hide().flatMap(unused -> foreign(loop)).map(unused -> work.get()))),
  FOREIGN_MONO(
      (loop, work) ->
          reactor(
              Mono.just(1).hide().flatMap(unused -> foreignMono(loop)).map(unused -> work.get()))),
  FOREIGN_MONO_THEN((loop, work) -> reactor(foreignMono(loop).then(Mono.fromSupplier(work)))),
  RX_IO(
      (loop, work) ->
          Single.fromSupplier(work::get)
              .subscribeOn(io.reactivex.rxjava3.schedulers.Schedulers.io())
              .retry(2)
              .blockingGet()),
  RX_SUBSCRIBE_ON_LOOP(
      (loop, work) ->
          Observable.fromSupplier(work::get)
              .subscribeOn(io.reactivex.rxjava3.schedulers.Schedulers.from(loop))
              .retry(2)
              .blockingLast()),
  RX_OBSERVE_ON_LOOP(
      (loop, work) ->
          Flowable.range(1, 2)
              .observeOn(io.reactivex.rxjava3.schedulers.Schedulers.from(loop))
              .take(1)
              .map(unused -> work.get())
              .retry(2)
              .blockingLast()),
  RX_INTERVAL(
      (loop, work) ->
          Observable.interval(1, TimeUnit.MILLISECONDS)
              .take(1)
              .map(unused -> work.get())
              .retry(2)
              .blockingLast()),
  RX_CALLBACK(
      (loop, work) ->
          Maybe.create(emitter -> loop.execute(() -> emitter.onSuccess(1)))
              .map(unused -> work.get())
              .retry(2)
              .blockingGet()),
  RX_SUBJECT(
      (loop, work) ->
          Single.defer(
                  () -> {
                    SingleSubject<Integer> subject = SingleSubject.create();
                    loop.execute(() -> subject.onSuccess(1));
                    return subject;
                  })
              .map(unused -> work.get())
              .retry(2)
              .blockingGet()),
  RX_FOREIGN_PUBLISHER(
      (loop, work) ->
          Flowable.range(1, 1)
              .concatMap(unused -> foreign(loop))
              .map(unused -> work.get())
              .retry(2)
              .blockingLast()),
  UNI_SUBSCRIBE_ON_LOOP(
      (loop, work) -> mutiny(Uni.createFrom().item(work).runSubscriptionOn(loop).toMulti())),
  UNI_EMIT_ON_LOOP(
      (loop, work) ->
          Uni.createFrom()
              .item(1)
              .emitOn(loop)
              .map(unused -> work.get())
              .onFailure()
              .retry()
              .atMost(2)
              .await()
              .indefinitely()),
  UNI_CALLBACK(
      (loop, work) ->
          Uni.createFrom()
              .emitter(emitter -> loop.execute(() -> emitter.complete(1)))
              .chain(() -> Uni.createFrom().item(work))
              .onFailure()
              .retry()
              .atMost(2)
              .await()
              .indefinitely()),
  MULTI_SUBSCRIBE_ON_LOOP(
      (loop, work) -> mutiny(Multi.createFrom().item(work).runSubscriptionOn(loop))),
  MULTI_EMIT_ON_LOOP(
      (loop, work) -> mutiny(Multi.createFrom().item(1).emitOn(loop).map(unused -> work.get()))),
  MULTI_CALLBACK(
      (loop, work) ->
          mutiny(
              Multi.createFrom()
                  .emitter(emitter -> loop.execute(() -> emitter.emit(1).complete()))
                  .map(unused -> work.get()))),
  MULTI_TICKS(
      (loop, work) ->
          mutiny(
              Multi.createFrom()
                  .ticks()
                  .every(Duration.ofMillis(1))
                  .onOverflow()
                  .drop()
                  .select()
                  .first()
                  .map(unused -> work.get()))),
  MULTI_FOREIGN_PUBLISHER(
      (loop, work) ->
          mutiny(
              Multi.createFrom()
                  .publisher(FlowAdapters.toFlowPublisher(foreign(loop)))
                  .map(unused -> work.get())));

  private final BiFunction<Executor, Supplier<String>, String> run;

  Hop(BiFunction<Executor, Supplier<String>, String> run) {
    this.run = run;
  }

  String run(Executor loop, Supplier<String> work) {
    return run.apply(loop, work);
  }

  private static String reactor(Publisher<String> pipeline) {
    return Flux.from(pipeline).retry(2).blockLast();
  }

  private static String mutiny(Multi<String> pipeline) {
    return pipeline.onFailure().retry().atMost(2).collect().last().await().indefinitely();
  }

  /** One item from the loop, by a publisher of no library. */
  private static Publisher<Integer> foreign(Executor loop) {
    return subscriber ->
        subscriber.onSubscribe(
            new Subscription() {
              private final AtomicBoolean isAsked = new AtomicBoolean();

              @Override
              public void request(long count) {
                if (!isAsked.getAndSet(true)) {
                  loop.execute(
                      () -> {
                        subscriber.onNext(1);
                        subscriber.onComplete();
                      });
                }
              }

              @Override
              public void cancel() {}
            });
  }

  private static Mono<Integer> foreignMono(Executor loop) {
    return new Mono<>() {
      @Override
      public void subscribe(CoreSubscriber<? super Integer> subscriber) {
        foreign(loop).subscribe(subscriber);
      }
    };
  }
}
