package dev.holdfire.agent.integration.reactive.rxjava;

import dev.holdfire.agent.engine.signal.Relay;
import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.core.CompletableObserver;
import io.reactivex.rxjava3.core.Flowable;
import io.reactivex.rxjava3.core.Maybe;
import io.reactivex.rxjava3.core.MaybeObserver;
import io.reactivex.rxjava3.core.Observable;
import io.reactivex.rxjava3.core.Observer;
import io.reactivex.rxjava3.core.Single;
import io.reactivex.rxjava3.core.SingleObserver;
import java.util.function.Consumer;
import org.reactivestreams.Subscriber;

/** The values that hand their subscribers over behind a relay. */
final class RxValues {
  private RxValues() {}

  static Object create(RxType type, Consumer<Relay> onSubscribe) {
    return switch (type) {
      case FLOWABLE -> new RelayedFlowable(onSubscribe);
      case OBSERVABLE -> new RelayedObservable(onSubscribe);
      case SINGLE ->
          new Single<Object>() {
            @Override
            protected void subscribeActual(SingleObserver<? super Object> observer) {
              onSubscribe.accept(new ObserverRelay.OfSingle(observer));
            }
          };
      case MAYBE ->
          new Maybe<Object>() {
            @Override
            protected void subscribeActual(MaybeObserver<? super Object> observer) {
              onSubscribe.accept(new ObserverRelay.OfMaybe(observer));
            }
          };
      case COMPLETABLE ->
          new Completable() {
            @Override
            protected void subscribeActual(CompletableObserver observer) {
              onSubscribe.accept(new ObserverRelay.OfCompletable(observer));
            }
          };
    };
  }

  static final class RelayedFlowable extends Flowable<Object> {
    final Consumer<Relay> onSubscribe;

    RelayedFlowable(Consumer<Relay> onSubscribe) {
      this.onSubscribe = onSubscribe;
    }

    @Override
    protected void subscribeActual(Subscriber<? super Object> subscriber) {
      onSubscribe.accept(new FlowableRelay(subscriber));
    }
  }

  static final class RelayedObservable extends Observable<Object> {
    final Consumer<Relay> onSubscribe;

    RelayedObservable(Consumer<Relay> onSubscribe) {
      this.onSubscribe = onSubscribe;
    }

    @Override
    protected void subscribeActual(Observer<? super Object> observer) {
      onSubscribe.accept(new ObserverRelay.OfObservable(observer));
    }
  }
}
